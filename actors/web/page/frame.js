// What stands around every page: the bar at the top, and word of a lost connection.

import { html, svg } from './dom.js';
import { named, notice } from './parts.js';

/**
 * @import { Child } from './dom.js'
 * @typedef {'connecting' | 'live' | 'ended' | 'lost' | 'refused'} Contact `ended` is for a local job.
 */

const CONTACT_WORDS = {
  connecting: 'Connecting',
  live: 'Live',
  ended: 'Ended',
  lost: 'No connection',
  refused: 'Token refused',
};

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

/** @param {string} kind @param {SVGElement[]} shapes */
function icon(kind, ...shapes) {
  return svg('svg', { class: kind, viewBox: '0 0 24 24', 'aria-hidden': 'true' }, shapes);
}

/** @param {Contact} contact @param {string | undefined} jobName */
function topBar(contact, jobName) {
  const logo = icon(
    'logo',
    svg('rect', { width: 24, height: 24, rx: 6 }),
    svg('path', { d: 'M6 7.5h12M6 12h6M6 16.5h9' }),
  );
  const halfMoon = icon('theme', svg('circle', { cx: 12, cy: 12, r: 8 }), svg('path', { d: 'M12 4a8 8 0 0 1 0 16z' }));
  return html(
    'nav',
    '',
    html('a', { class: 'brand', href: '#/' }, logo, 'flow'),
    html('a', { href: '#/' }, 'Overview'),
    html('span', 'crumb', jobName !== undefined && named(jobName)),
    html('span', { id: 'contact', class: contact, role: 'status' }, CONTACT_WORDS[contact]),
    html('button', { id: 'theme', 'aria-label': 'Switch between light and dark', onclick: switchTheme }, halfMoon),
  );
}

/** @param {Contact} contact */
function contactNotice(contact) {
  /** @param {string} cause @param {string} remedy */
  const trouble = (cause, remedy) => notice('bad', html('p', 'cause', cause), html('p', 'remedy', remedy));
  if (contact === 'lost') {
    return trouble('The connection is lost, so these figures are old', 'flow may have ended. This page keeps trying.');
  }
  return (
    contact === 'refused' &&
    trouble('The token was refused', 'flow has started again with a new one. Open the link that it has printed.')
  );
}

/** @param {Contact} contact @param {string | undefined} jobName @param {Child[]} content */
export function framed(contact, jobName, content) {
  const trouble = contactNotice(contact);
  return html(
    'div',
    { id: 'app' },
    topBar(contact, jobName),
    html(
      'main',
      '',
      html('div', { id: 'trouble' }, trouble),
      html('div', { id: 'page', class: trouble ? 'stale' : '' }, content),
    ),
  );
}
