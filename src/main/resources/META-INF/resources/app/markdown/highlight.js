// Colours comments, strings, numbers and keywords. It knows families of languages, not grammars.

const LONGEST = 30_000;
const KEYWORDS =
  "abstract and as async await break case catch class const continue def default defer do done elif else enum esac " +
  "except export extends false fi final finally fn for from func function if impl implements import in interface " +
  "lambda let match mut new nil None not null or package private protected pub public raise record return self " +
  "static struct switch then this throw throws trait true True False try type use var void while with yield " +
  "SELECT FROM WHERE JOIN ON GROUP ORDER BY LIMIT INSERT INTO VALUES UPDATE SET DELETE CREATE TABLE AND OR NOT AS";

/** @param {RegExp} comment */
const family = (comment) =>
  new RegExp(
    [
      `(?<comment>${comment.source})`,
      /(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)/.source,
      /(?<number>\b\d[\w.]*)/.source,
      `(?<keyword>\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`,
    ].join("|"),
    "g",
  );

/** @type {[string, RegExp][]} */
const FAMILIES = [
  [
    "c cpp cs csharp css go java javascript js json jsx kotlin php rs rust scala swift ts tsx typescript",
    family(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/),
  ],
  ["bash dockerfile ini properties py python rb ruby sh shell toml yaml yml zsh", family(/(?<!\S)#.*/)],
  ["lua sql", family(/--.*/)],
  ["diff patch", /(?<added>^\+.*)|(?<removed>^-.*)|(?<comment>^@@.*)/gm],
];

/** @param {string} code @param {string} language @returns {(string | Node)[]} */
export function highlight(code, language) {
  const pattern = FAMILIES.find(([names]) => names.split(" ").includes(language.toLowerCase()))?.[1];
  if (!pattern || code.length > LONGEST) return [code];
  const pieces = [];
  let end = 0;
  for (const match of code.matchAll(pattern)) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name] !== undefined);
    const span = Object.assign(document.createElement("span"), { className: `code-${kind}`, textContent: match[0] });
    pieces.push(code.slice(end, match.index), span);
    end = match.index + match[0].length;
  }
  return [...pieces, code.slice(end)];
}
