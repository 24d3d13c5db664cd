// Everything reaches the page as text nodes, so no registered value can become markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag with classes after dots, as in "span.chip.good"
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string | null | false)} children
 */
export function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split('.');
  const node = Object.assign(document.createElement(name), { className: classes.join(' ') }, properties);
  node.append(...children.filter((child) => child !== null && child !== false));
  return node;
}

/** @typedef {{key: string, state: unknown, build: () => HTMLElement}} Row */

/** @type {WeakMap<Element, {key: string, state: string}>} */
const shown = new WeakMap();

/**
 * Rebuilds only the rows whose state changed, so that focus and selection survive live updates.
 * @param {HTMLElement} parent
 * @param {Row[]} rows
 */
export function showRows(parent, rows) {
  const old = new Map([...parent.children].map((node) => [shown.get(node)?.key, node]));
  const focusedRow = [...parent.children].find((node) => node.contains(document.activeElement));
  const nodes = rows.map((row) => {
    const state = JSON.stringify(row.state);
    const kept = old.get(row.key);
    const node = kept && shown.get(kept)?.state === state ? kept : row.build();
    shown.set(node, { key: row.key, state });
    return node;
  });
  const wanted = new Set(nodes);
  for (const node of old.values()) {
    if (!wanted.has(node)) node.remove();
  }
  for (const [index, node] of nodes.entries()) {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  }
  if (focusedRow && !focusedRow.isConnected) {
    const successor = nodes.find((node) => shown.get(node)?.key === shown.get(focusedRow)?.key);
    /** @type {HTMLElement | null | undefined} */ (successor?.querySelector('a, button'))?.focus();
  }
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
