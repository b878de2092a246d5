import type { Version } from "../model";
import { inContext, splitSubject } from "../names";
import { useRegistry } from "../registry";
import { Card, SubjectName, useFirst } from "./basics";

interface Neighbour {
  subject: string;
  version: number;
  note?: string;
}

// The height of a .node with its gap.
const ROW = 56;
const WIDTH = 48;

function Label({ subject, version, note }: Neighbour) {
  return (
    <>
      <span>
        <SubjectName subject={subject} />
      </span>
      <small>
        v{version}
        {note && ` · ${note}`}
      </small>
    </>
  );
}

function Column({ title, nodes }: { title: string; nodes: Neighbour[] }) {
  const registry = useRegistry();
  return (
    <ul aria-label={title} data-title={title}>
      {nodes.map((node) => (
        <li>
          <a class="node" href={registry.versionHref(node)} title={node.subject}>
            <Label {...node} />
          </a>
        </li>
      ))}
      {nodes.length === 0 && <li class="node none">Nothing</li>}
    </ul>
  );
}

/** Arrows from left to right, between the middle and each of `count` rows. */
function Arrows({ count, fanning }: { count: number; fanning: "in" | "out" }) {
  const height = count * ROW;
  const paths = Array.from({ length: count }, (_, row) => {
    const ends = [(row + 0.5) * ROW, height / 2];
    const [from, to] = fanning === "in" ? ends : ends.reverse();
    return `M0 ${from}C24 ${from} 16 ${to} 40 ${to}h6m-5 -4l5 4l-5 4`;
  });
  return (
    <svg width={WIDTH} height={height} aria-hidden="true">
      <path d={paths.join("")} />
    </svg>
  );
}

export function ReferenceMap({ version }: { version: Version }) {
  const { context } = splitSubject(version.subject);
  const [users, moreUsers] = useFirst(
    version.referencedBy.map((user) => ({ ...user, note: user.deleted ? "deleted" : "" })),
    8,
  );
  const [used, moreUsed] = useFirst(
    (version.content.references ?? []).map(({ name, subject, version }) => ({
      // The default context spelt out is the same as no context.
      subject: inContext(context, subject.replace(/^:\.:/, "")),
      version,
      note: name,
    })),
    8,
  );
  return (
    <Card title="References">
      {users.length + used.length === 0 ? (
        <p class="padded muted">This version references nothing, and nothing references it.</p>
      ) : (
        <div class="map">
          <div>
            <Column title="Referenced by" nodes={users} />
          </div>
          <Arrows count={users.length} fanning="in" />
          <div class="node self">
            <Label subject={version.subject} version={version.version} />
          </div>
          <Arrows count={used.length} fanning="out" />
          <div>
            <Column title="References" nodes={used} />
          </div>
        </div>
      )}
      <div class="row">
        {moreUsers}
        {moreUsed}
      </div>
    </Card>
  );
}
