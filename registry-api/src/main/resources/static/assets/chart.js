// A small line chart of a trial's two sides.

import { html, nothing, svg } from './lit.js';
import { clockTime } from './words.js';

/**
 * @param {string} title
 * @param {TrialPoint[]} points
 * @param {(side: Figures) => number | null} measure null where there is no value
 * @param {string} unit
 */
export function chart(title, points, measure, unit) {
  const top = roundUp(Math.max(1, ...points.flatMap((each) => [each.stable, each.candidate].map(measure).map(Number))));
  const first = points[0]?.millis ?? 0;
  const last = points.at(-1)?.millis ?? 0;
  /** @param {'stable' | 'candidate'} side */
  const line = (side) => {
    const corners = points.flatMap((point) => {
      const value = measure(point[side]);
      const x = last > first ? (100 * (point.millis - first)) / (last - first) : 50;
      return value === null ? [] : [`${x} ${100 - (100 * value) / top}`];
    });
    // A segment of no length shows as a dot.
    const dots = corners.map((corner) => `M${corner}h0`).join('');
    return corners.length
      ? svg`<path class=${side} d="M${corners.join('L')}"/><path class="${side} dots" d=${dots}/>`
      : nothing;
  };
  const times = points.length ? [first, last].map((millis) => clockTime(new Date(millis).toISOString())) : [];
  return html`<figure>
    <figcaption class="row"><strong>${title}</strong><span class="muted">0 to ${top}${unit}</span></figcaption>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${title} over time">${line('stable')}${line('candidate')}</svg>
    <p class="row">${times.map((time) => html`<time>${time}</time>`)}</p>
  </figure>`;
}

/** To 1, 2 or 5 times a power of ten. @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
