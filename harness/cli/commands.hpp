// One function for each command. Each returns the exit status, or throws Stop.
#pragma once

#include "cli/options.hpp"

namespace tracegold {

int run_cases_command(const Options& options);
int update_command(const Options& options);
int review_command(const Options& options);
int new_command(const Options& options);
int audit_command(const Options& options);
int provoke_command(const Options& options);
int judge_command(const Options& options);
int script_command(const Options& options);
int examine_command(const Options& options);
int list_command(const Options& options);
int check_command(const Options& options);
int diff_command(const Options& options);
int show_command(const Options& options);
int query_command(const Options& options);
int explain_command(const Options& options);

}  // namespace tracegold
