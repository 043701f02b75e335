package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const maxTodos, todoChars = 16, 120

// todoTools keep an agent's own list. The first two give all of it, and the others one task.
var todoTools = []string{"TodoWrite", "update_plan", "TaskCreate", "TaskUpdate"}

// A task is an item of that list, or a change to one.
type task struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status,omitempty"`
}

// todos returns the open items. A subagent's list is not the session's.
func (o observer) todos() api.SentObservation {
	if o.Subagent != "" {
		return api.SentObservation{}
	}
	var tasks []task
	if strings.HasPrefix(o.Tool, "Task") {
		change := o.task(o.ToolInput)
		change.ID = o.scrub.text(cmp.Or(field[string](o.ToolInput, "taskId"), field[string](o.Response, "task", "id")))
		if change.ID == "" || o.conversation.tasks.add(change) != nil {
			return api.SentObservation{}
		}
		tasks = applied(o.conversation.tasks.read())
	}
	for _, item := range slices.Concat(field[[]any](o.ToolInput, "todos"), field[[]any](o.ToolInput, "plan")) {
		if len(tasks) < 10*maxTodos {
			tasks = append(tasks, o.task(item))
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return t.Text == "" || t.Status == done })
	texts := api.Each(tasks[:min(len(tasks), maxTodos)], func(t task) string { return t.Text })
	return api.SentObservation{Kind: memory.KindTodos, Text: strings.Join(texts, "\n")}
}

// A task's status, unless a change leaves it as it is.
const open, done = "open", "done"

func (o observer) task(item any) task {
	text := o.scrub.prompt(cmp.Or(field[string](item, "content"), field[string](item, "step"), field[string](item, "subject")))
	t := task{Text: firstChars(strings.Join(strings.Fields(text), " "), todoChars)}
	switch field[string](item, "status") {
	case "":
	case "completed", "deleted", "cancelled":
		t.Status = done
	default:
		t.Status = open
	}
	return t
}

// applied returns the tasks as the changes leave them.
func applied(changes []task) (tasks []task) {
	for _, change := range changes {
		if i := slices.IndexFunc(tasks, func(t task) bool { return t.ID == change.ID }); i >= 0 {
			tasks[i] = task{change.ID, cmp.Or(change.Text, tasks[i].Text), cmp.Or(change.Status, tasks[i].Status)}
		} else {
			tasks = append(tasks, change)
		}
	}
	return tasks
}
