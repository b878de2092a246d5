// JSON as text, so that no number loses a digit and no member changes its place.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

interface Value {
  /** With its key, if it has one. */
  start: string;
  items: Value[];
  end: string;
  /** On one line. */
  length: number;
}

function readValue(tokens: string[]): Value {
  let start = tokens.pop()!;
  if (tokens.at(-1) === ":") start += `${tokens.pop()} ${tokens.pop()}`;
  const value: Value = { start, items: [], end: "", length: start.length };
  if (!/[{[]$/.test(start)) return value;
  while (!/^[}\]]$/.test(tokens.at(-1)!)) {
    const item = readValue(tokens);
    value.items.push(item);
    value.length += item.length + 2;
    if (tokens.at(-1) === ",") tokens.pop();
  }
  value.end = tokens.pop()!;
  return value;
}

function print({ start, items, end, length }: Value, indent: string, width: number): string {
  const inner = `${indent}  `;
  const texts = items.map((item) => print(item, inner, width));
  // A list of objects, such as a record's fields, is easier to read and compare one to a line.
  const listsObjects = start.endsWith("[") && items.some((item) => item.end === "}");
  const fits = indent.length + length <= width && !texts.some((text) => text.includes("\n"));
  if (items.length === 0 || (fits && !listsObjects)) return start + texts.join(", ") + end;
  return `${start}\n${inner}${texts.join(`,\n${inner}`)}\n${indent}${end}`;
}

/** Text that is not JSON, such as Protobuf's, stays as it is. */
export function indented(text: string, width = 76): string {
  try {
    JSON.parse(text);
  } catch {
    return text.trimEnd();
  }
  return print(readValue(text.match(TOKEN)!.reverse()), "", width);
}

/** Where the browser can, an integer too large for a number is kept for JSON.stringify. */
export function parseExactly(text: string): unknown {
  const { rawJSON } = JSON as { rawJSON?: (digits: string) => unknown };
  return JSON.parse(text, (_key, value, context?: { source: string }) =>
    rawJSON && context && Number.isInteger(value) && !Number.isSafeInteger(value)
      ? rawJSON(context.source)
      : value,
  );
}
