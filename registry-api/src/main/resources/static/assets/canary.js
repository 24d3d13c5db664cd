// A service's canary: its step or verdict, both sides' figures, and the buttons that overrule it.

import { chart } from './chart.js';
import { html, nothing } from './lit.js';
import { errorsInRequests, versionName } from './words.js';

const TONES = { STABLE: 'good', RUNNING: 'warn', FAILED: 'bad' };

/** @param {Figures} side */
const errorPercent = ({ requests, errors }) => (requests ? (100 * errors) / requests : null);

/** @param {import('./model.js').Model} model @param {import('./actions.js').Actions} actions @param {string} service */
export function canaryPanel({ canary }, actions, service) {
  if (canary?.service !== service) return nothing;
  const { state, trial, candidate } = canary;
  const { busy, failure } = actions.rulingOn(canary);
  /** The version goes with the request, so a late click cannot act on the next one. @param {string} label @param {boolean} applies */
  const button = (label, applies) => {
    const enabled = applies && !busy;
    return html`<button type="button" aria-label="${label} the canary" aria-disabled=${!enabled} @click=${() => enabled && actions.rule(canary, label.toLowerCase())}>${label}</button>`;
  };
  const progress = state === 'RUNNING' ? `step ${canary.step} of ${canary.steps}, ${canary.percent}%` : '';
  return html`<section id="canary" class="panel">
    <div class="heading">
      <h2>Canary</h2>
      <span class="chip ${TONES[state]}">${state.toLowerCase()}</span>
      <span class="muted">${progress}</span>
    </div>
    <div class="rulings">
      ${button('Promote', candidate !== null)} ${button('Abort', state === 'RUNNING')} ${button('Retry', state === 'FAILED')}
    </div>
    <p class="reason" role="status"><bdi class=${failure ? 'bad' : ''}>${failure ?? canary.reason}</bdi></p>
    <ul class="sides">
      ${side('stable', stableName(canary), trial?.stable)}
      ${side('candidate', versionName(candidate ?? trial?.version ?? 'no trial yet'), trial?.candidate)}
    </ul>
    ${chart('Errors', trial?.points ?? [], errorPercent, '%')}
    ${chart('Latency, 95th percentile', trial?.points ?? [], (each) => each.p95Millis, ' ms')}
  </section>`;
}

/** Once a trial has passed, its other side is no longer the stable version. @param {Canary} canary */
const stableName = ({ stable, trial }) =>
  stable === null ? 'none yet' : stable === trial?.version ? 'the version before' : versionName(stable);

/** @param {string} kind @param {string} name @param {Figures | undefined} figures */
function side(kind, name, figures) {
  const errors = figures?.requests ? errorsInRequests(figures) : 'no request counted';
  const latency = figures?.p95Millis == null ? '' : `, 95% within ${figures.p95Millis} ms`;
  return html`<li class=${kind}><strong><bdi>${name}</bdi></strong> <span>${errors}${latency}</span></li>`;
}
