package dev.bridle.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.Stored;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.schema.Rejected;
import java.io.PrintStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run with nobody watching: the result goes to one stream and progress to another. */
public final class SingleRun {

    private final SessionLink session;
    private final PrintStream results;
    private final Screen progress;
    private final ProgressView view;
    private final boolean asJson;
    private boolean interrupted;
    private boolean typed;

    public SingleRun(SessionLink session, PrintStream results, Screen progress, boolean asJson) {
        this.session = session;
        this.results = results;
        this.progress = progress;
        this.view = new ProgressView(progress::line);
        this.asJson = asJson;
    }

    /** Whether the run ended with an answer. */
    public boolean play(String prompt) {
        return play(prompt, null);
    }

    /** With a schema, the result is the answer as JSON, or nothing. */
    public boolean play(String prompt, @Nullable JsonNode outputSchema) {
        while (!session.isCaughtUp()) {
            if (session.next() instanceof Inbox.Interrupt) {
                return false;
            }
        }
        if (session.isBusy()) {
            throw Rejected.badInput("that session has a run in progress; 'bridle chat --resume' joins it");
        }
        session.prompt(prompt, outputSchema);
        while (session.isBusy()) {
            Inbox.Item item = session.next();
            if (item instanceof Inbox.Interrupt) {
                if (interrupted) {
                    return false;
                }
                interrupted = true;
                session.cancel();
            } else if (item instanceof Inbox.Seen seen && seen.event() instanceof Stored stored) {
                Optional<RunStop> stop = take(stored);
                if (stop.isPresent()) {
                    return stop.get() == RunStop.FINAL_ANSWER;
                }
            } else if (item instanceof Inbox.SubagentEvent delegated) {
                view.show(delegated);
            }
            while (session.nextApproval().isPresent()) {
                deny(session.nextApproval().orElseThrow());
            }
            session.declineQuestions();
        }
        return false;
    }

    private Optional<RunStop> take(Stored stored) {
        if (asJson) {
            results.println(Printable.json(stored.toJson()));
        }
        view.show(stored.event());
        typed |= stored.event() instanceof Event.RunStart start && start.outputSchema() != null;
        if (!(stored.event() instanceof Event.RunEnd end)) {
            return Optional.empty();
        }
        if (!asJson && end.output() != null) {
            results.println(Printable.json(end.output().toString()));
        } else if (!asJson && !typed && !end.text().isEmpty()) {
            results.println(Printable.text(end.text()).replaceFirst("\n\\z", ""));
        }
        return Optional.of(end.stopReason());
    }

    private void deny(Approval approval) {
        String rules = approval.grants().isEmpty() ? approval.ask().name() : String.join(",", approval.grants());
        progress.note(
                session.answer(approval, approval.denyUnattended())
                        ? "Denied " + approval.ask().name() + ", since nobody can be asked. To allow it, add " + rules
                                + " to bridle.permissions.allow."
                        : SessionLink.LEFT_TO_APPROVERS);
    }
}
