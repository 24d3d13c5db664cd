// Lists of events.

import { html, nothing } from './lit.js';
import { linkToService } from './view.js';
import { clockTime } from './words.js';

/** @param {HistoryEvent[]} events @param {((event: HistoryEvent) => string) | null} subject how to name what each is about */
export function eventList(events, subject) {
  if (!events.length) return html`<p class="muted">None.</p>`;
  return html`<ol class="events">${events.map(
    (event) => html`<li>
      <time datetime=${event.time} title=${event.time}>${clockTime(event.time)}</time>
      <span>
        ${subject ? named(event, subject(event)) : nothing}
        <strong>${event.kind}</strong>${event.actor ? html` by <bdi>${event.actor}</bdi>` : nothing}
        <bdi class="muted">${event.detail ?? ''}</bdi>
      </span>
    </li>`,
  )}</ol>`;
}

/** The id of a route or of maintenance may be a name, and no instance's. @param {HistoryEvent} event @param {string} name */
function named({ kind, service, id }, name) {
  const open = kind === 'route' || kind === 'maintenance' ? [] : [id];
  return service ? html`<a href=${linkToService(service, ...open)}><bdi>${name}</bdi></a>` : html`<bdi>${id}</bdi>`;
}
