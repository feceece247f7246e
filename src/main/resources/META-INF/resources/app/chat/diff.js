/** @typedef {{change: "same" | "added" | "removed", text: string}} DiffLine */

/** Past this many pairs of lines, the diff is all of the old text and then all of the new. */
const MAX_PAIRS = 1_000_000;

/** A line diff by the longest common subsequence. @param {string} before @param {string} after @returns {DiffLine[]} */
export function diff(before, after) {
  const [old, now] = [before, after].map((text) => (text === "" ? [] : text.split("\n")));
  const common = old.length * now.length > MAX_PAIRS ? undefined : commonLengths(old, now);
  /** @type {DiffLine[]} */
  const lines = [];
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (old[i] === now[j]) {
      lines.push({ change: "same", text: old[i++] });
      j++;
    } else if (j === now.length || (i < old.length && (!common || common[i + 1][j] >= common[i][j + 1]))) {
      lines.push({ change: "removed", text: old[i++] });
    } else {
      lines.push({ change: "added", text: now[j++] });
    }
  }
  return lines;
}

/** At [i][j], how many lines `old` from i on shares with `now` from j on. @param {string[]} old @param {string[]} now */
function commonLengths(old, now) {
  const lengths = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      lengths[i][j] = old[i] === now[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  return lengths;
}
