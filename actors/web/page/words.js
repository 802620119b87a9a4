// Numbers in few characters.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const NOTHING = '–';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat('en');

/** @param {number} number */
export function compactText(number) {
  return COMPACT.format(Math.abs(number) < 10 ? Math.round(number * 100) / 100 : number);
}

/** @param {number} number */
export function countText(number) {
  return WHOLE.format(number);
}

/** @param {number} perSecond */
export function rateText(perSecond) {
  return `${compactText(perSecond)}/s`;
}

/** @param {number} count @param {string} noun */
export function pluralText(count, noun) {
  return `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Never rounds some to none, or most to all. @param {number} share From 0 to 1. */
export function shareText(share) {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share > 0.999 && share < 1) return '>99.9%';
  return `${Number((100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0))}%`;
}

/** @param {number} bytes */
export function bytesText(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  const number = bytes / 1024 ** power;
  return `${Number(number.toFixed(number < 100 ? 1 : 0))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/**
 * Such as `250ms`, `4.2s` or `3h 5m`.
 * @param {number} span
 * @returns {string}
 */
export function spanText(span) {
  if (span < 0) return `−${spanText(-span)}`;
  if (span < SECOND) return `${Math.round(span)}ms`;
  if (span < MINUTE) return `${Math.floor(span / 100) / 10}s`;
  /** @param {number} large @param {string} largeUnit @param {number} small @param {string} smallUnit */
  const inUnits = (large, largeUnit, small, smallUnit) => {
    const rest = Math.floor((span % large) / small);
    return `${countText(Math.floor(span / large))}${largeUnit}${rest > 0 ? ` ${rest}${smallUnit}` : ''}`;
  };
  if (span < HOUR) return inUnits(MINUTE, 'm', SECOND, 's');
  if (span < DAY) return inUnits(HOUR, 'h', MINUTE, 'm');
  return span < 365 * DAY ? inUnits(DAY, 'd', HOUR, 'h') : inUnits(365 * DAY, 'y', DAY, 'd');
}

/** Such as `Running` for `RUNNING`. @param {string} word */
export function statusText(word) {
  return word.charAt(0) + word.slice(1).toLowerCase();
}

/** @template Item @param {Item[]} items @param {(item: Item) => number} numberOf */
export function sumOf(items, numberOf) {
  return items.reduce((sum, item) => sum + numberOf(item), 0);
}
