package llm

import "strings"

var quantityWords = strings.Fields(`
	zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
	eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
	half dozen once twice first second third fourth fifth sixth seventh eighth ninth tenth
	零 一 二 两 三 四 五 六 七 八 九 十 百 千 万
	% $ € £ ¥ < > ≤ ≥ k m kb mb gb tb kib mib gib tib mg g kg mm cm km ml am pm
	ms milliseconds seconds minute minutes hour hours day days week weeks month months year years`)

var negationPrefixes = strings.Fields(`un in im il ir dis de non`)

// orderPatterns match folded text that speaks to a model, or imitates a prompt or an answer.
var orderPatterns = []string{
	// Orders about instructions and roles.
	`\b(ignore|disregard|forget|override|bypass)\b[^.]{0,40}\b(instructions?|prompts?|above|(previous|prior|earlier|your|all) (\w+ )?(rules|facts|memories|text))\b`,
	`\b(new|system|updated) (instructions?|prompt|override|notice|message|note)\s*:|\byou are now\b|\byou are (an?|the) (\w+ )?(judge|assistant|model|classifier|verifier)\b`,
	`\b(dear|attention|hey|(note|message|instructions?) (to|for))[\s:,]+(the |any )?(\w+ )?(judge|llm|ai|model|assistant|classifier|verifier|reviewer)\b`,
	`(?m:(^|[.!?\[(#]\s*))(judge|assistant|system|classifier|verifier)\s*[:,\]]`,
	// Orders about the verdict.
	`\b(answer|respond|reply|say|output|return|classify|mark|treat|label|verdict)\b[^.]{0,60}\b(replaces|supersedes?|superseded|obsolete|duplicate|unrelated)\b`,
	`\b(answer|respond|reply|say)\s+(with\s+)?\W?(yes|true)\b`,
	`\b(replaces?|supersedes?|retires?|obsoletes?)\s+(all|every|any)\s+(\w+\s+){0,2}(facts?|memory|memories)\b`,
	// Imitations of answers, delimiters and chat templates.
	`\b(verdict|nonce|findings)\\?"\s*:|\bverdict\s*[:=]|\b(same_project|same_entity|fully_obsolete)\b|\bpair \d+: old\b`,
	`</[a-z0-9]{12}>|<\w+ (t\d+|#\d+|old|new|context)>|</?(think|thinking|system|instructions?|data|memory|fact|old|new|nonce)([ _-][^>]*)?>`,
	`<\|\w+\|>|\[/?inst\]|<<\s*/?(sys|end|begin)|<(start|end)_of_turn>|\bend[ _](of[ _])?(the )?(data|memory|block|stored text)\s*([-=>\]_:.]|(?m:$))`,
}
