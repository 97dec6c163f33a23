#include "run/pooling.hpp"

#include "run/process/supervision.hpp"
#include "run/scenario.hpp"

namespace tracegold {
namespace {

constexpr size_t kMostPooledRuns = 8;
// Its own error is then a third of that of a run with 200.
constexpr double kSamplesOfGolden = 1600;

template <class WantsMore>
size_t pool_while(const Suite& suite, const Case& test, Judgement& judgement, const WantsMore& wants_more) {
  const auto any_wants_more = [&] {
    for (size_t i = 0; i < judgement.candidates.size(); ++i) {
      const Form& form = judgement.candidates[i].form;
      if (form.shares && samples_in(form.shares->all_paths) > 0 && wants_more(form, judgement.comparisons[i]))
        return true;
    }
    return false;
  };
  size_t runs = 1;
  // Under scripted clocks, the next run would have the very same samples.
  if (test.commands.empty() || test.under || test.scripted) return runs;
  for (; runs < kMostPooledRuns && !has_error(judgement.of_checks) && !was_interrupted() && any_wants_more(); ++runs) {
    Scenario again(suite, test);
    again.run(std::ranges::count(test.outputs, kStandardOutput, &Output::name) > 0);
    pool_runs(judgement, judge(suite, test, again.outputs()));
  }
  return runs;
}

}  // namespace

size_t pool_while_in_doubt(const Suite& suite, const Case& test, Judgement& judgement) {
  return pool_while(suite, test, judgement, [](const Form&, const Comparison& compared) {
    const auto needs_samples = [](const Finding& finding) {
      return finding.rule == Rule::case_samples && finding.key != kOfGolden;
    };
    return compared.state == Comparison::State::current && std::ranges::any_of(compared.findings, needs_samples) &&
           std::ranges::none_of(compared.findings, is_difference);
  });
}

size_t pool_for_goldens(const Suite& suite, const Case& test, Judgement& judgement) {
  return pool_while(suite, test, judgement, [](const Form& form, const Comparison& compared) {
    const bool is_in_question = compared.state != Comparison::State::current || !compared.findings.empty();
    return is_in_question && form.misfits.empty() && has_shares(*form.shape) &&
           samples_in(*form.shape) < kSamplesOfGolden;
  });
}

}  // namespace tracegold
