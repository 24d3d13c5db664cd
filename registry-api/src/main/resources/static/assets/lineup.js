// The order of a live list. Rows keep their places and newcomers go last, so nothing moves under the pointer.

import { html, nothing } from './lit.js';

export class Lineup {
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {string | null} */
  #subject = null;
  #pageSize;
  #pages = 1;

  /** Long lists show a page at a time, which keeps 10,000 instances quick. @param {number} pageSize */
  constructor(pageSize) {
    this.#pageSize = pageSize;
  }

  /**
   * Gives the keys to show. One that is no longer wanted stays, until the subject changes or the list is tidied.
   * @param {string} subject @param {string[]} wanted in the order for a fresh list @param {string[]} pinned must be among them
   */
  arrange(subject, wanted, pinned) {
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#pages = 1;
      this.tidy();
    }
    for (const key of [...wanted, ...pinned]) this.#keys.add(key);
    return [...this.#keys].filter((key, index) => index < this.#pages * this.#pageSize || pinned.includes(key));
  }

  /** @param {string[]} wanted */
  isTidy(wanted) {
    return [...this.#keys].every((key, index) => key === wanted[index]);
  }

  tidy() {
    this.#keys.clear();
  }

  /** The button for the next page, if there is one. */
  more() {
    const rest = this.#keys.size - this.#pages * this.#pageSize;
    return rest > 0
      ? html`<button type="button" class="more" @click=${() => this.#pages++}>Show more (${rest} left)</button>`
      : nothing;
  }
}
