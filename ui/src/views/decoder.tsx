import { useDraft, useLoad, useTitle } from "../hooks";
import { indented } from "../json";
import type { Summary } from "../model";
import { Card, CopyButton, Failure, Format, SubjectName } from "../parts/basics";
import { Code } from "../parts/code";
import { ContextPicker } from "../parts/context-picker";
import { useRegistry } from "../registry";
import { go } from "../router";

const RECORD_WIDTH = 24;
const TYPING_PAUSE_MS = 150;

/** A message's first byte is 0 or 1, so it starts with "0" in hex and with "A" in base64. */
function toBase64(pasted: string): string {
  const hex = pasted.replace(/\b0x|\\x|[\s,:]/gi, "");
  if (/^[\da-f]+$/i.test(hex) && !hex.startsWith("A")) {
    if (hex.length % 2) throw new Error("This hex has an odd number of digits; a byte takes two.");
    return btoa(hex.replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16))));
  }
  const base64 = pasted.replace(/\s/g, "").replaceAll("-", "+").replaceAll("_", "/");
  const stray = /[^\w+/=]/u.exec(base64);
  if (stray) throw new Error(`This is neither hex nor base64: it has “${stray[0]}”.`);
  return base64;
}

export function Decoder({ context }: { context: string }) {
  const registry = useRegistry();
  const [pasted, setPasted] = useDraft("message", "");
  const { data, error } = useLoad(
    async (signal) => {
      if (!pasted.trim()) return undefined;
      const path = `/contexts/${encodeURIComponent(`:${context}:`)}/cadastre/decode`;
      const body = { base64: toBase64(pasted) };
      return registry.request<Summary & { record: string }>(path, { method: "POST", body, signal });
    },
    [pasted, context],
    TYPING_PAUSE_MS,
  );
  const record = data ? indented(data.record, RECORD_WIDTH) : "";
  useTitle("Decode a message");
  return (
    <>
      <div class="heading">
        <h1 class="grow">Decode a message</h1>
        <ContextPicker
          value={context}
          onChange={(context) => go(registry.href(["decode"], { context }))}
        />
      </div>
      <div class="halves">
        <Card title="Message" tools={<span class="muted">hex or base64</span>}>
          <textarea
            aria-label="Message bytes"
            placeholder="00 00 00 00 01 0a 68 65 6c 6c 6f"
            spellcheck={false}
            value={pasted}
            onInput={(event) => setPasted(event.currentTarget.value)}
          />
        </Card>
        <Card title="Record" tools={data && <CopyButton text={record} />}>
          <Failure error={error} />
          {data && (
            <>
              <p class="padded in-effect row">
                <span>
                  Id {data.id}:{" "}
                  <a href={registry.versionHref(data)}>
                    <SubjectName subject={data.subject} /> v{data.version}
                  </a>
                </span>
                <Format type={data.schemaType} />
              </p>
              <Code label="Decoded record" text={record} type="JSON" />
            </>
          )}
          {!data && !error && (
            <p class="padded muted">
              Paste a key or a value as a serializer wrote it. Its first bytes name the schema.
            </p>
          )}
        </Card>
      </div>
    </>
  );
}
