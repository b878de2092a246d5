import type { Reference } from "../model";
import { Card } from "./basics";

interface Props {
  references: Reference[];
  onChange: (references: Reference[]) => void;
}

/** The references of a schema that is being edited. */
export function ReferenceList({ references, onChange }: Props) {
  const add = (
    <button
      type="button"
      class="quiet"
      onClick={() => onChange([...references, { name: "", subject: "", version: 1 }])}
    >
      Add a reference
    </button>
  );
  const row = (reference: Reference, index: number) => {
    const change = (part: Partial<Reference>) =>
      onChange(references.map((other) => (other === reference ? { ...other, ...part } : other)));
    return (
      <div class="reference" role="group" aria-label={`Reference ${index + 1}`}>
        <input
          aria-label="Name"
          placeholder="Name in the schema"
          value={reference.name}
          onInput={(event) => change({ name: event.currentTarget.value })}
        />
        <input
          aria-label="Referenced subject"
          placeholder="Subject"
          value={reference.subject}
          onInput={(event) => change({ subject: event.currentTarget.value })}
        />
        <input
          aria-label="Version"
          type="number"
          min={1}
          value={reference.version || ""}
          onInput={(event) => change({ version: Number(event.currentTarget.value) })}
        />
        <button
          type="button"
          class="quiet"
          onClick={() => onChange(references.filter((other) => other !== reference))}
        >
          Remove
        </button>
      </div>
    );
  };
  return (
    <Card title="References" tools={add}>
      {references.map(row)}
    </Card>
  );
}
