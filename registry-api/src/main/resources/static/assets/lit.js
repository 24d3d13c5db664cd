// The templates' library. It puts every value into the page as text, so no registered value can become markup.

// @ts-expect-error The registry serves it from a WebJar.
export { repeat } from '../webjars/lit-html/directives/repeat.js';
// @ts-expect-error The same.
export { html, nothing, render, svg } from '../webjars/lit-html/lit-html.js';
