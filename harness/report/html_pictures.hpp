// The pictures of the HTML report. Every user's text in them is escaped.
// They are laid out in per cent of the page's width, so they fit a phone while their letters keep their size.
#pragma once

#include <string>

#include "base/findings/finding.hpp"

namespace tracegold {

std::string escape_html(std::string_view text);
// Abridged until it takes at most about `room` bytes of the page.
std::string escape_html_within(std::string_view text, size_t room);

// What a picture cannot spell out, behind a line that opens by keyboard and by touch.
std::string folded_html(std::string_view title, std::string_view html);

// Tracks over time, with the axis broken wherever nothing happens for far longer than anything does.
std::string draw_timeline(const Timeline& timeline);

std::string draw_shares(const ShareChart& chart);

// With the changed cells, and in them the changed characters, marked.
std::string draw_side_by_side(const SideBySide& fields);

// As expected and as found, with the frames at fault coloured by whether they grew or shrank.
std::string draw_flame_graph(const FlameGraph& graph);

}  // namespace tracegold
