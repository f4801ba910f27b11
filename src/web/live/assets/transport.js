/** @file Carries a request to whatever answers for this page. */

/**
 * The answer of a route, which is named from the page's own address. It fails if there is none.
 * @param {string} route
 * @param {object} [request] what is posted
 * @returns {Promise<Response>}
 */
export function carry(route, request) {
  const posted = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
  return fetch(route, request && posted);
}
