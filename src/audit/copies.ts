// Which parts of each test sample are in training.
import { findExactLeaks, findLeaks, type ComparedTexts, type Leak } from "../similarity/leaks.js";
import type { AuditedSample } from "./report/types.js";
import { idOf, samplesOfAnswers, type Side } from "./sides.js";

type Leaks = (Leak | undefined)[];

export function findCopies(train: Side, test: Side): AuditedSample["copies"][] {
  const inputsOf = ({ inputs = [], parsed }: Side): ComparedTexts => ({ texts: inputs, parsed: parsed?.input });
  const answersOf = ({ answers, parsed }: Side): ComparedTexts => ({ texts: answers.flat(), parsed: parsed?.answer });
  const wholeOf = ({ inputs = [], answers }: Side): string[] =>
    inputs.flatMap((input, at) => answers[at].map((answer) => `${input} \0 ${answer}`));

  const inputs = train.inputs && test.inputs && findLeaks(inputsOf(train), inputsOf(test));
  const answers = bySample(findLeaks(answersOf(train), answersOf(test)), train, test);
  const both = inputs && bySample(findExactLeaks(wholeOf(train), wholeOf(test)), train, test);
  const named = (leak?: Leak): AuditedSample["copies"]["both"] => leak && { ...leak, id: idOf(train, leak.train) };
  return answers.map((leak, at) => ({ input: named(inputs?.[at]), answer: named(leak), both: named(both?.[at]) }));
}

/** Of the leaks of a sample's several answers, the first exact one, or else the first. */
function bySample(ofAnswers: Leaks, train: Side, test: Side): Leaks {
  const [trainSampleOf, testSampleOf] = [train, test].map(samplesOfAnswers);
  const leaks: Leaks = test.answers.map(() => undefined);
  ofAnswers.forEach((leak, at) => {
    const known = leaks[testSampleOf[at]];
    if (leak && known?.kind !== "exact" && known?.kind !== leak.kind)
      leaks[testSampleOf[at]] = { kind: leak.kind, train: trainSampleOf[leak.train] };
  });
  return leaks;
}
