// The switch between closure policies, which shows what the program retained under each.

import { html } from "./dom.ts";
import { POLICIES, type Policy } from "./protocol.ts";
import { size } from "./wording.ts";

const SUMMARIES: Record<Policy, string> = {
  auto: "A variable that no longer changes is copied into the closure. The rest get cells.",
  boxed: "Every captured variable lives in a cell of its own, and a closure is a list of cells.",
  upvalue: "A variable stays on the stack while its scope runs, then moves into a shared upvalue.",
  linked: "A closure holds the environment of its scope, with every captured variable in it.",
};

export class PolicySwitch {
  policy: Policy = "auto";
  readonly #amounts = new Map<Policy, HTMLElement>();
  readonly #group: HTMLElement;
  readonly #summary: HTMLElement;

  constructor(group: HTMLElement, summary: HTMLElement, onChange: () => void) {
    [this.#group, this.#summary] = [group, summary];
    for (const policy of POLICIES) {
      const input = html("input", { type: "radio", name: "policy", value: policy });
      input.onchange = () => {
        this.choose(policy);
        onChange();
      };
      const amount = html("small", { title: "What the program and the REPL have retained" });
      this.#amounts.set(policy, amount);
      group.append(html("label", {}, input, policy, amount));
    }
    this.choose(this.policy);
  }

  choose(policy: Policy): void {
    this.policy = policy;
    this.#summary.textContent = SUMMARIES[policy];
    for (const input of this.#group.querySelectorAll("input"))
      input.checked = input.value === policy;
  }

  record(bytes: number): void {
    this.#amounts.get(this.policy)?.replaceChildren(size(bytes));
  }

  forget(): void {
    for (const amount of this.#amounts.values()) amount.replaceChildren();
  }
}
