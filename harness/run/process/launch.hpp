// Starts a command under a keeper, as the leader of a new session.
// Apart from process.cpp because Boost.Process is slow to compile.
#pragma once

#include <sys/types.h>

#include <array>
#include <system_error>

#include "run/process/keeper.hpp"
#include "run/process/process.hpp"

namespace tracegold {

// `streams` become its standard input, output and error. Returns the keeper, which the caller reaps unless `problem`
// is set.
pid_t launch(const std::filesystem::path& program, const Command& command, std::array<int, 3> streams,
             KeeperLines lines, std::error_code& problem);

}  // namespace tracegold
