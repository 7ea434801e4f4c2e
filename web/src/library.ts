// Which program is in the editor: an example, the user's edits of one, or one from a link.

import { byId, html } from "./dom.ts";
import { type Example, EXAMPLES, LINKED, programOf } from "./examples.ts";
import type { Playground } from "./playground.ts";
import { asLanguage, asPolicy, fragmentOf, recall, remember, sharedIn } from "./storage.ts";

const NOTICE_MS = 2000;

const element = (id: string) => byId(id, HTMLElement);

/** An edited text belongs to its example and to no language, so switching language keeps it. */
const draftKey = ({ title }: Example) => `draft:${title}`;

export class Library {
  readonly #playground: Playground;
  readonly #examples = byId("example", HTMLSelectElement);
  readonly #languages = byId("language", HTMLSelectElement);

  constructor(playground: Playground) {
    this.#playground = playground;
  }

  /** Opens the link in the address, or else what was open last. */
  start(): void {
    const playground = this.#playground;
    this.#examples.append(...EXAMPLES.map(({ title }) => new Option(title)));
    this.#examples.onchange = () => {
      const { policy } = this.#example;
      if (policy) playground.policies.choose(policy);
      // An edited text is read in the language that it was last run in.
      const written = recall(`language:${this.#example.title}`);
      if (written && this.#draft !== null) this.#languages.value = asLanguage(written);
      this.#open();
    };
    this.#languages.onchange = () => {
      this.#open();
    };
    element("restore").onclick = () => {
      remember(draftKey(this.#example), null);
      this.#open();
    };
    element("share").onclick = () => {
      void this.#share();
    };
    playground.editor.onEdit = playground.onPolicyChange = () => {
      this.#save();
    };
    onhashchange = () => {
      if (this.#takeLink()) this.#open();
    };
    if (!this.#takeLink()) {
      this.#examples.selectedIndex = Math.max(
        0,
        EXAMPLES.findIndex(({ title }) => title === recall("example")),
      );
      this.#languages.value = asLanguage(recall("language"));
      playground.policies.choose(asPolicy(recall("policy")));
    }
    this.#open();
  }

  get #example(): Example {
    return EXAMPLES[this.#examples.selectedIndex] ?? LINKED;
  }

  get #language() {
    return asLanguage(this.#languages.value);
  }

  get #draft(): string | null {
    return recall(draftKey(this.#example));
  }

  #takeLink(): boolean {
    const shared = sharedIn(location.hash);
    if (!shared) return false;
    remember(draftKey(LINKED), shared.code);
    this.#examples.selectedIndex = EXAMPLES.indexOf(LINKED);
    this.#languages.value = shared.language;
    this.#playground.policies.choose(shared.policy);
    return true;
  }

  async #share(): Promise<void> {
    const { editor, policies } = this.#playground;
    const shared = { language: this.#language, policy: policies.policy, code: editor.source };
    const link = new URL(fragmentOf(shared), location.href).href;
    const button = element("share");
    history.replaceState(null, "", link);
    try {
      await navigator.clipboard.writeText(link);
      button.textContent = "Copied";
    } catch {
      button.textContent = "See the address";
    }
    setTimeout(() => (button.textContent = "Copy link"), NOTICE_MS);
  }

  #save(): void {
    const [example, language] = [this.#example, this.#language];
    const { editor, policies } = this.#playground;
    const original = programOf(example, language)?.source;
    const isEdited = editor.source !== original;
    remember(draftKey(example), isEdited ? editor.source : null);
    remember(`language:${example.title}`, language);
    remember("example", example.title);
    remember("language", language);
    remember("policy", policies.policy);
    element("restore").hidden = !isEdited || !original;
    // Otherwise a reload would bring back the link's text, and lose the edits.
    if (
      location.hash &&
      location.hash !== fragmentOf({ language, policy: policies.policy, code: editor.source })
    ) {
      history.replaceState(null, "", location.pathname + location.search);
    }
  }

  #open(): void {
    const language = this.#language;
    EXAMPLES.forEach((example, index) => {
      const [option, isEdited] = [this.#examples.item(index), recall(draftKey(example)) !== null];
      option?.toggleAttribute("hidden", example === LINKED && !isEdited);
      const isMissing = example === LINKED || !programOf(example, language);
      option?.toggleAttribute("disabled", isMissing && !isEdited);
    });
    if (this.#examples.selectedOptions[0]?.disabled) this.#examples.selectedIndex = 0;
    const program = programOf(this.#example, language);
    const parts = this.#example.lesson
      .split("`")
      .map((text, at) => (at % 2 ? html("code", {}, text) : text));
    element("lesson").replaceChildren(...parts);
    const buttons = (program?.tries ?? []).map(entry => {
      const button = html("button", {}, entry);
      button.onclick = () => {
        this.#playground.enter(entry);
      };
      return button;
    });
    element("tries").replaceChildren("Try", ...buttons);
    element("tries").hidden = buttons.length === 0;
    this.#playground.load(this.#draft ?? program?.source ?? "", language);
    this.#save();
    this.#playground.run();
  }
}
