package llm

import "strings"

var (
	sentenceEnds = []string{".", "!", "?", ":", "\n", "。"}
	clauseEnds   = append(strings.Fields(`; 、 and but while whereas because although though unless except so aber und mais et pero`), sentenceEnds...)
	cessations   = strings.Fields(`stopped quit ceased formerly previously`) // they negate their clause
	clitics      = strings.Fields(`s re ve ll d m`)
)

// commonWords are no names, even at the start of a sentence.
var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about above according additionally after again against all along already also always an another any anyone are as at avoid
		be been before being below besides between both by can could currently did do does during each either else ever every everyone everything
		finally for from further furthermore generally had has have he her here him his how however i if in instead into is it its just keep
		let longer make many me might more moreover most much must my next normally note now of often on only or other otherwise our out over
		per please remember several shall she should since some someone sometimes still such than that the their them then there therefore
		these they this those through thus to too typically under until up upon us use used uses using usually very via
		was we were what when whenever where whether which who whose why with within would yes yet you your`) {
		words[word] = true
	}
	return words
}()
