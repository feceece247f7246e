package dev.bridle.eval.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.agent.Event;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.eval.replay.Recording;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.eval.report.SampleRun;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import dev.bridle.tool.Decision;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CaseDraftTest {
    private static final RunFacts BAD_RUN = new SampleRun("Why?").answers("Because.");

    @Test
    void steeringIsLeftOutWithTheAnswerThatItFollowed() {
        RunFacts earlier = new SampleRun("Look.")
                .ran("grep", "{}", "Found.", false)
                .add(new Event.UserMessage("m2", "Be brief.", null))
                .answers("Seen.");
        RunFacts steered = new SampleRun("Why?")
                .add(new Event.AssistantMessage(
                        List.of(Block.text("Too early.")), StopReason.END, "mock/a", null, null, null, null, null))
                .add(new Event.UserMessage("m3", "Think again.", null))
                .answers("Because.");

        EvalCase drafted = draft(steered, earlier);

        assertThat(drafted.earlier()).containsExactly("Look.");
        assertThat(drafted.script().findValuesAsText("text")).containsExactly("Looking.", "Seen.", "Because.");
    }

    @Test
    void earlierRunsThatWereCutShortTakeNoTurnOfTheJudgedOne() {
        EvalCase drafted = draft(BAD_RUN, new SampleRun("One.").denied("bash").fails(), new SampleRun("Two.").fails());

        assertThat(drafted.earlier()).containsExactly("One.", "Two.");
        assertThat(drafted.script().findValuesAsText("text")).containsExactly("(no answer)", "(no answer)", "Because.");
        assertThat(drafted.script().findValues("toolCalls")).isEmpty();
    }

    @Test
    void whatTheUserAllowedInAnEarlierRunIsApproved() {
        RunFacts earlier = new SampleRun("Write.")
                .add(new Event.PermissionDecision(
                        "c1", "write_file", Json.object(), Decision.ALLOW, "approved", "ada", null, null))
                .answers("Written.");

        assertThat(draft(BAD_RUN, earlier).approve()).containsExactly("write_file");
    }

    private static EvalCase draft(RunFacts run, RunFacts... earlier) {
        var history =
                Arrays.stream(earlier).flatMap(each -> each.events().stream()).toList();
        return CaseDraft.of(
                        Recording.of("ses_1", Path.of("workspace"), history, run.events(), Map.of()),
                        new CaseRequest(null, null, null, null, null, true, false))
                .evalCase();
    }
}
