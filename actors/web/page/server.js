// Requests to the server that the page came from, with the token of its link.

/** The server has answered, with an error. */
export class Refused extends Error {
  /** @param {number} status @param {string} why */
  constructor(status, why) {
    super(why);
    this.status = status;
  }
}

/**
 * Throws `Refused`, or another error if there is no answer.
 * @param {string} path @param {string} method
 * @returns {Promise<any>}
 */
export async function request(path, method = 'GET') {
  const token = new URLSearchParams(location.search).get('token');
  const response = await fetch(path, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(15_000),
  });
  const body = await response.json();
  if (!response.ok) throw new Refused(response.status, body.errors.join(' '));
  return body;
}

/** @param {number} span */
export function pause(span) {
  return new Promise((resolve) => setTimeout(resolve, span));
}

/**
 * Returns the savepoint's folder once it is complete.
 * @param {string} job @param {'savepoints' | 'stop'} kind
 * @returns {Promise<string>}
 */
export async function requestSavepoint(job, kind) {
  const trigger = (await request(`/jobs/${job}/${kind}`, 'POST'))['request-id'];
  for (;;) {
    const { operation } = await request(`/jobs/${job}/savepoints/${trigger}`);
    if (operation?.location) return operation.location;
    if (operation) throw new Error(operation['failure-cause']['stack-trace']);
    await pause(250);
  }
}
