// Counts tokens for the suite in bench/tokens.go. Reads a JSON list of texts from stdin, and prints
// for each its counts in the vocabularies that the arguments name.
const texts = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const vocabularies = process.argv.slice(2).map((name) => require(`gpt-tokenizer/encoding/${name}`));
console.log(JSON.stringify(texts.map((text) => vocabularies.map((vocabulary) => vocabulary.encode(text).length))));
