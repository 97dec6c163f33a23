// The process that stands between tracegold and one command:
//
//   tracegold -> keeper -> command -> whatever that starts
//
// The command's orphans become the keeper's children, and nothing else does, so it knows exactly what it may kill.
// It has a session of its own, and so is still there to do that when tracegold or its process group has been killed.
#pragma once

#include <sys/types.h>

namespace tracegold {

struct KeeperLines {
  // A socket. The keeper sends a CommandStarted and then a CommandEnded. The end of its input ends the command.
  int channel = -1;
  // A pipe. Daemons, which have left the command's session, live until its end. Without one they go with the command.
  int lifeline = -1;
};

struct CommandStarted {
  pid_t id = -1;
  int error = 0;  // the system's number, where there is no id
};

// Sent once no process of the command's session is left.
struct CommandEnded {
  int wait_status = 0;
  int keeper_stays = 0;  // for the sake of daemons; not a bool, so that no padding is sent
};

// For a process that has just been forked. It becomes the keeper, and this returns only in a new child of it, which
// is to become the command. Makes only calls that are safe in a signal handler.
void fork_under_keeper(KeeperLines lines);

}  // namespace tracegold
