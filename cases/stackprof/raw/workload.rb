# Spends three quarters of its time in heavy and one in light, and writes the profile as JSON and as folded stacks.
require "json"
require "stackprof"

def heavy(steps)
  steps -= 1 while steps > 0
end

def light(steps)
  steps -= 1 while steps > 0
end

# Uneven slices cannot fall in step with the sampler.
def main
  finish = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) + 1.2
  while Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < finish
    steps = rand(20_000..60_000)
    heavy(3 * steps)
    light(steps)
  end
end

results = StackProf.run(mode: :cpu, raw: true, interval: 4000) { main }
File.write("profile.json", JSON.generate(results))
$stdout.reopen("viewer.folded", "w")
StackProf::Report.new(results).print_stackcollapse
