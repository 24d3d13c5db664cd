// What the user is looking at. It lives in the URL's fragment, so it survives a reload and can be shared.

/** With no service and no search, it is the overview. @typedef {{q: string, service: string, open: string[]}} View */

/** @returns {View} */
export function view() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return {
    q: parts.get('q') ?? '',
    service: (parts.get('service') ?? '').toLowerCase(),
    open: parts.getAll('instance'),
  };
}

/** A link to the present view with some parts changed. @param {Partial<View>} change */
export function linkTo(change) {
  const { q, service, open } = { ...view(), ...change };
  const parts = [['q', q], ['service', service], ...open.map((id) => ['instance', id])];
  return `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

/** A link to all of a service. @param {string} service @param {string[]} open the ids of the cards to open */
export const linkToService = (service, ...open) => linkTo({ q: '', service, open });

/** Changes the view without a new step for the back button. @param {Partial<View>} change */
export const amend = (change) => history.replaceState(null, '', linkTo(change));
