// What the user is looking at. It lives in the URL's fragment, so it survives a reload and can be shared.

/** @typedef {{q: string, service: string, instance: string}} View */

/** @returns {View} */
export function view() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return {
    q: parts.get('q') ?? '',
    service: (parts.get('service') ?? '').toLowerCase(),
    instance: parts.get('instance') ?? '',
  };
}

/** A link to the present view with some parts changed. @param {Partial<View>} change */
export const linkTo = (change) =>
  `#${new URLSearchParams(Object.entries({ ...view(), ...change }).filter(([, value]) => value))}`;

/** Changes the view without a new step for the back button. @param {Partial<View>} change */
export const amend = (change) => history.replaceState(null, '', linkTo(change));
