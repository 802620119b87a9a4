// Fetches the page that the address names, once a second, and draws it.

import { html, morph } from './dom.js';
import { framed } from './frame.js';
import { jobPage } from './job.js';
import { overviewPage } from './overview.js';
import { Refused, pause, request } from './server.js';
import { SECOND } from './words.js';

/**
 * @import { Job, Overview } from './types.js'
 * @import { Contact } from './frame.js'
 */

/** @type {Contact} */
let contact = 'connecting';
/** @type {{job?: Job, overview?: Overview, isMissing?: boolean}} */
let fetched = {};
/** Counts requests, so that a slow answer cannot replace a newer one. */
let latestFetch = 0;

function pageContent() {
  if (fetched.job) return jobPage(fetched.job);
  if (fetched.overview) return overviewPage(fetched.overview);
  const wayOut = html('p', '', 'The JobManager does not know it. ', html('a', { href: '#/' }, 'See all jobs'));
  return fetched.isMissing ? [html('div', 'blank', html('h1', '', 'No such job'), wayOut)] : [];
}

function draw() {
  const app = document.getElementById('app');
  if (app) morph(app, framed(contact, fetched.job?.name, pageContent()));
  document.title = fetched.job ? `${fetched.job.name} · flow` : 'flow';
}

/** @returns {Promise<typeof fetched>} */
async function fetchPage() {
  const job = /^#\/jobs\/(\w+)$/.exec(location.hash)?.[1];
  if (job) return { job: await request(`/flow/jobs/${job}`) };
  /** @type {Overview} */
  const overview = await request('/flow/overview');
  if (location.hash !== '' || !overview.isLocal) return { overview };
  history.replaceState(null, '', `#/jobs/${overview.jobs[0].id}`);
  return fetchPage();
}

async function refresh() {
  const thisFetch = ++latestFetch;
  const outcome = await fetchPage().catch((error) => (error instanceof Refused ? error.status : 0));
  if (thisFetch !== latestFetch) return;
  if (typeof outcome === 'object' || outcome === 404) {
    fetched = outcome === 404 ? { isMissing: true } : outcome;
    contact = fetched.job?.isLocal && fetched.job.hasEnded ? 'ended' : 'live';
  } else {
    contact = outcome === 401 ? 'refused' : 'lost';
  }
  draw();
}

async function keepRefreshing() {
  for (;;) {
    // A local job takes its server along.
    if (contact !== 'ended' && (!document.hidden || contact === 'connecting')) await refresh();
    await pause(SECOND);
  }
}

addEventListener('viewchange', draw);
addEventListener('hashchange', () => refresh().then(() => scrollTo(0, 0)));
draw();
keepRefreshing();
