// What outlasts the page: the browser's copy of the user's work, and a program in a link.

import { type Language, LANGUAGES, POLICIES, type Policy } from "./protocol.ts";

const PREFIX = "upvale:";
/** Stands in where the browser refuses storage, or has no more room. */
const unsaved = new Map<string, string | null>();

export function recall(key: string): string | null {
  try {
    return unsaved.has(key) ? (unsaved.get(key) ?? null) : localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function remember(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

export const asLanguage = (name: string | null): Language =>
  LANGUAGES.find(language => language === name) ?? "javascript";
export const asPolicy = (name: string | null): Policy =>
  POLICIES.find(policy => policy === name) ?? "auto";

export interface Shared {
  code: string;
  language: Language;
  policy: Policy;
}

/** The program is in the fragment, which a browser sends to no server. */
export const fragmentOf = (shared: Shared) => `#${new URLSearchParams({ ...shared }).toString()}`;

export function sharedIn(fragment: string): Shared | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const [code, language, policy] = [
    fields.get("code"),
    fields.get("language"),
    fields.get("policy"),
  ];
  return code === null
    ? undefined
    : { code, language: asLanguage(language), policy: asPolicy(policy) };
}
