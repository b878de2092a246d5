import { parseExactly } from "./json";

/** The page is served at ui/ below this, which may be a proxy's prefix. */
export const SERVER_URL = new URL("..", location.href).href.slice(0, -1);

const CREDENTIALS_KEY = "cadastre.authorization";

/** Fires "refused" when the server wants other credentials. */
export const authentication = new EventTarget();

/** They last as long as the tab. */
export function keepCredentials(authorization: string) {
  sessionStorage.setItem(CREDENTIALS_KEY, authorization);
}

export function hasCredentials(): boolean {
  return sessionStorage.getItem(CREDENTIALS_KEY) !== null;
}

export class ServerError extends Error {
  constructor(
    message: string,
    /** The answer's `error_code`, or else its status; 0 if there was no answer. */
    readonly code: number,
  ) {
    super(message);
  }
}

export type Query = Record<string, string | number | boolean | undefined>;

/** With its "?", and without what is empty, zero or false. */
export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

export interface RequestOptions {
  method?: "POST" | "PUT" | "DELETE";
  query?: Query;
  body?: object;
  signal?: AbortSignal;
  /** Credentials to try in place of those that are kept. */
  authorization?: string;
}

export async function request<Answer>(path: string, options: RequestOptions = {}): Promise<Answer> {
  const { method, query = {}, body, signal } = options;
  // With X-Requested-With, a 401 does not make the browser ask for a password.
  const headers = new Headers({ Accept: "application/json", "X-Requested-With": "cadastre" });
  const authorization = options.authorization ?? sessionStorage.getItem(CREDENTIALS_KEY);
  if (authorization) headers.set("Authorization", authorization);
  if (body) headers.set("Content-Type", "application/json");

  const url = SERVER_URL + path + queryString(query);
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) }).catch(
    () => {
      throw new ServerError(`The server at ${SERVER_URL} did not answer. Is it running?`, 0);
    },
  );
  const text = await response.text();
  if (response.ok) return parseExactly(text) as Answer;
  if (response.status === 401 && !options.authorization)
    authentication.dispatchEvent(new Event("refused"));
  // A proxy in between answers in its own way.
  if (!text.startsWith('{"error_code"'))
    throw new ServerError(`The server answered with status ${response.status}.`, response.status);
  const error = JSON.parse(text);
  throw new ServerError(error.message, error.error_code);
}
