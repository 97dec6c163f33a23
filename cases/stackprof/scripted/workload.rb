# Spends three quarters of a scripted CPU second in heavy, and the rest in light. MOVED_MS moves some of it.
require "json"
require "stackprof"

def cpu_ms = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :millisecond)

def spend(milliseconds)
  finish = cpu_ms + milliseconds
  nil while cpu_ms < finish
end

def heavy(milliseconds) = spend(milliseconds)

def light(milliseconds) = spend(milliseconds)

# Each ends half a period away from a sample.
def main
  moved = ENV.fetch("MOVED_MS", "0").to_i
  heavy(755 - moved)
  light(250 + moved)
end

File.write("profile.json", JSON.generate(StackProf.run(mode: :cpu, raw: true, interval: 10_000) { main }))
