import type { ComponentChildren } from "preact";

import { indented } from "../json";
import type { Finding } from "../model";
import { useFirst } from "./basics";

const SIGNS = { good: "✓", bad: "✕", neutral: "…" };

interface VerdictProps {
  tone: keyof typeof SIGNS;
  title: string;
  children?: ComponentChildren;
}

export function Verdict({ tone, title, children }: VerdictProps) {
  return (
    <div class={`verdict ${tone}`}>
      <span class="sign" aria-hidden="true">
        {SIGNS[tone]}
      </span>
      <div>
        <strong>{title}</strong>
        <p>{children}</p>
      </div>
    </div>
  );
}

function Example({ finding: { example, direction, whyNoExample } }: { finding: Finding }) {
  if (!example) return <dd class="muted">{whyNoExample}</dd>;
  return (
    <dd>
      <pre>{indented(JSON.stringify(example.json), Infinity)}</pre>
      The {direction === "backward" ? "new" : "old"} schema {example.outcome.replace(/\.?$/, ".")}
    </dd>
  );
}

interface FindingsProps {
  findings: Finding[];
  /** Without it, lines are not shown. */
  goToLine?: (line: number) => void;
}

export function Findings({ findings, goToLine }: FindingsProps) {
  const [shown, more] = useFirst(findings, 20);
  return (
    <>
      <ol class="findings">
        {shown.map((finding) => (
          <li>
            <div class="row">
              <code class="rule">{finding.rule}</code>
              {goToLine && finding.line > 0 && (
                <button type="button" class="quiet" onClick={() => goToLine(finding.line)}>
                  Line {finding.line}
                </button>
              )}
            </div>
            <p>{finding.message}</p>
            <dl>
              <dt>Example</dt>
              <Example finding={finding} />
              <dt>Fix</dt>
              <dd>{finding.fix}</dd>
            </dl>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
