import { useEffect, useRef } from "preact/hooks";

import type { SearchAnswer } from "../model";
import { useRegistry } from "../registry";
import { go, hrefOf, type Place } from "../router";

function SearchBox({ place }: { place: Place }) {
  const registry = useRegistry();
  const input = useRef<HTMLInputElement>(null);
  const onList = place.path.length <= 1;
  const { q = "", context, deleted } = onList ? Object.fromEntries(place.query) : {};

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent) => {
      const target = event.composedPath()[0] as HTMLElement;
      if (event.key !== "/" || target.isContentEditable || target.matches("input, textarea"))
        return;
      event.preventDefault();
      input.current!.select();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  // If this fails, so has the list's own search, which says why.
  const openBest = async (event: Event) => {
    event.preventDefault();
    const query = { q, context, deleted, limit: 1 };
    const answer = await registry
      .request<SearchAnswer>("/cadastre/search", { query })
      .catch(() => {});
    const best = answer && (answer.byId[0] ?? answer.results[0]);
    if (!best || !q) return;
    input.current!.blur();
    go(registry.versionHref(best));
  };

  return (
    <form role="search" onSubmit={openBest}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M11 11l3.5 3.5M12.5 7a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0" />
      </svg>
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search subjects, fields, docs, tags or an id"
        autocomplete="off"
        spellcheck={false}
        value={q}
        onInput={({ currentTarget: { value } }) =>
          go(registry.href([], { q: value, context, deleted }), { replace: q !== "" })
        }
      />
      <kbd aria-hidden="true">/</kbd>
    </form>
  );
}

interface TopBarProps {
  place: Place;
  registries: string[];
  /** Signs in or out. */
  account?: { label: string; act: () => void };
}

export function TopBar({ place, registries, account }: TopBarProps) {
  const registry = useRegistry();
  const section = place.path[1]?.replace("new", "subjects") ?? "subjects";
  const link = (label: string, name: string, path = [name]) => (
    <a href={registry.href(path)} aria-current={section === name ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    <header class="top">
      <a class="brand" href={registry.href()}>
        <img src="icon.svg" alt="" />
        Cadastre
      </a>
      {registries.length > 1 && (
        <select
          aria-label="Registry"
          value={registry.name}
          onChange={(event) => go(hrefOf([event.currentTarget.value]))}
        >
          {registries.map((name) => (
            <option>{name}</option>
          ))}
        </select>
      )}
      <SearchBox place={place} />
      <nav aria-label="Registry views">
        {link("Subjects", "subjects", [])}
        {link("Decode", "decode")}
        {link("Settings", "settings")}
      </nav>
      {account && (
        <div class="account">
          <span class="muted">{registry.caller.principal}</span>
          <button type="button" onClick={account.act}>
            {account.label}
          </button>
        </div>
      )}
    </header>
  );
}
