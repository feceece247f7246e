package dev.bridle.tool.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.config.ToolSettings;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import dev.bridle.tool.Decision;
import dev.bridle.tool.Ruling;
import dev.bridle.tool.Tool;
import dev.bridle.tool.Workers;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.internal.Rules;
import dev.bridle.tool.internal.WaitingTool;
import dev.bridle.tool.internal.web.WebAddress;
import dev.bridle.tool.internal.web.WebFetchTool;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Decides calls: deny beats ask, ask beats allow, and a rule beats the tool's default. A grant is an earlier answer to
 * the same question, so it settles an ask and never a deny. It is compared letter for letter, not as a glob.
 */
@Singleton
public final class Policy {
    /** Raise it when the same rules come to decide differently. */
    private static final String SEMANTICS = "1";

    private static final int MAX_GRANT_CHARS = 2_000;
    private static final Set<String> FILE_TOOLS = Set.of("read_file", "write_file", "edit_file", "list_files", "grep");

    private final List<Rule> rules;
    private final String version;
    private final Workers workers;

    @Inject
    public Policy(ToolSettings settings, Workers workers) {
        this(List.of(), Rules.of("bridle.permissions", settings.allow(), settings.ask(), settings.deny()), workers);
    }

    private Policy(List<Rule> earlier, Rules more, Workers workers) {
        this.workers = workers;
        this.rules = new ArrayList<>(earlier);
        read(Decision.DENY, more.deny(), more.setting());
        read(Decision.ASK, more.ask(), more.setting());
        read(Decision.ALLOW, more.allow(), more.setting());
        version = Ids.hash(
                rules.stream().map(Policy::named).sorted().distinct().collect(Collectors.joining("\n", SEMANTICS, "")));
    }

    /** These rules and further ones, which decide as if they had stood in the same lists. */
    public Policy with(Rules more) {
        return new Policy(rules, more, workers);
    }

    /** Depends on the set of rules alone, not on their order or the machine. */
    public String version() {
        return version;
    }

    public Uni<Ruling> decide(Tool tool, JsonNode input, Workspace workspace, List<String> grants) {
        Uni<Ruling> ruling = Uni.createFrom().item(() -> ruling(tool, input, workspace, grants));
        return goesByName(tool, input) ? ruling : ruling.runSubscriptionOn(workers);
    }

    /** Whether the call may run with nobody asked. It blocks. */
    public boolean allows(Tool tool, JsonNode input, Workspace workspace) {
        return ruling(tool, input, workspace, List.of()).decision() == Decision.ALLOW;
    }

    /** Why the call is denied as the files now stand. It blocks. */
    public Optional<String> denial(Tool tool, JsonNode input, Workspace workspace) {
        return denial(tool.spec().name(), input, subject(tool, input, workspace));
    }

    /** Whether a tool that goes through many files must pass this one by, because a rule for that tool guards it. */
    public Predicate<Place> guarded(String tool, Decision... by) {
        List<Rule> guards = rules.stream()
                .filter(rule -> rule.isFor(tool) && List.of(by).contains(rule.decision()))
                .filter(rule -> rule.hasGlob() || rule.decision() == Decision.DENY)
                .toList();
        return file -> !guards.isEmpty() && guards.stream().anyMatch(rule -> !rule.hasGlob() || rule.matchesPath(file));
    }

    /** Whether a deny rule for that tool names this file by a glob. */
    public boolean deniesPath(String tool, Place file) {
        return first(tool, Decision.DENY, rule -> rule.hasGlob() && rule.matchesPath(file))
                .isPresent();
    }

    /** The rules that are probably mistyped. */
    public List<String> rulesForNoneOf(Collection<String> tools) {
        return rules.stream()
                .filter(rule -> tools.stream().noneMatch(rule::isFor))
                .map(Rule::toString)
                .toList();
    }

    private Ruling ruling(Tool tool, JsonNode input, Workspace workspace, List<String> grants) {
        String name = tool.spec().name();
        Subject subject = subject(tool, input, workspace);
        Optional<String> denial = denial(name, input, subject);
        if (denial.isPresent()) {
            return settled(Decision.DENY, denial.get());
        }
        Optional<String> question = first(name, Decision.ASK, rule -> rule.hasGlob() && subject.isCaughtBy(rule))
                .map(Policy::named)
                .or(() -> doubt(name, subject));
        if (question.isPresent()) {
            return askUnlessGranted(question.get(), exactGrants(name, subject.parts()), grants);
        }
        return unguarded(tool, subject, grants);
    }

    private Optional<String> denial(String name, JsonNode input, Subject subject) {
        if (subject instanceof Subject.File file && FILE_TOOLS.contains(name) && climbsOut(input, file.place())) {
            return Optional.of("the path is outside the workspace");
        }
        Predicate<Rule> applies = rule -> !rule.hasGlob() || subject.isCaughtBy(rule);
        // Whether an edit matches tells what the file holds, so it needs what reading needs.
        return first(name, Decision.DENY, applies)
                .or(() -> name.equals("edit_file") ? first("read_file", Decision.DENY, applies) : Optional.empty())
                .map(Policy::named);
    }

    /** Decides a call that no deny or ask glob has caught. */
    private Ruling unguarded(Tool tool, Subject subject, List<String> grants) {
        String name = tool.spec().name();
        Optional<Rule> askAlways = first(name, Decision.ASK, rule -> !rule.hasGlob());
        Set<String> allowedBy = new LinkedHashSet<>();
        List<Subject.Part> open = new ArrayList<>();
        for (Subject.Part part : subject.parts()) {
            Predicate<Rule> allows =
                    rule -> !rule.hasGlob() || part.isAllowedBy().test(rule);
            first(name, Decision.ALLOW, allows)
                    .filter(rule -> askAlways.isEmpty())
                    .ifPresentOrElse(rule -> allowedBy.add(named(rule)), () -> open.add(part));
        }
        if (open.isEmpty()) {
            return settled(Decision.ALLOW, String.join(", ", allowedBy));
        }
        if (askAlways.isEmpty() && tool.readsOnly()) {
            return settled(Decision.ALLOW, "default: " + name + " only reads");
        }
        if (askAlways.isEmpty() && tool instanceof WaitingTool) {
            return settled(Decision.ALLOW, "default: " + name + " does not run here");
        }
        String reason = askAlways.map(Policy::named).orElseGet(() -> whyAskedByDefault(name, subject));
        return askUnlessGranted(
                reason,
                subject instanceof Subject.Shell || subject instanceof Subject.Url
                        ? exactGrants(name, open)
                        : List.of(name),
                grants);
    }

    private Optional<String> doubt(String tool, Subject subject) {
        Predicate<Rule> mayApply = rule -> rule.hasGlob() && subject.mayBeCaughtBy(rule);
        return first(tool, Decision.DENY, mayApply)
                .or(() -> first(tool, Decision.ASK, mayApply))
                .map(rule -> "the call cannot be understood well enough to check it against the " + named(rule));
    }

    private static String whyAskedByDefault(String tool, Subject subject) {
        if (subject instanceof Subject.Shell shell && !shell.line().plain()) {
            return shell.line().understood()
                    ? "default: no glob allows a line with a substitution, redirection, assignment or control flow"
                    : "default: the command line cannot be understood";
        }
        return "default: no rule allows this call of " + tool;
    }

    private static Ruling askUnlessGranted(String reason, List<String> needed, List<String> grants) {
        List<String> missing =
                needed.stream().filter(grant -> !grants.contains(grant)).toList();
        if (missing.isEmpty()) {
            return settled(Decision.ALLOW, "approved earlier for this session");
        }
        boolean worthKeeping = missing.stream().mapToInt(String::length).sum() <= MAX_GRANT_CHARS;
        return new Ruling(Decision.ASK, reason, worthKeeping ? missing : List.of());
    }

    private static List<String> exactGrants(String tool, List<Subject.Part> parts) {
        return parts.stream()
                .map(part -> tool + "(" + part.exact() + ")")
                .distinct()
                .toList();
    }

    /** Whether the tool's name settles the call, so that no path is followed and no worker is needed. */
    private boolean goesByName(Tool tool, JsonNode input) {
        String name = tool.spec().name();
        return !name.equals("bash")
                && !name.equals(WebFetchTool.NAME)
                && !input.path("path").asText().contains("..")
                && rules.stream()
                        .noneMatch(rule -> rule.hasGlob()
                                && (rule.isFor(name) || (name.equals("edit_file") && rule.isFor("read_file"))));
    }

    /** The command for bash, the URL for web_fetch, else {@code path} if the tool has one, else its first required parameter. */
    private Subject subject(Tool tool, JsonNode input, Workspace workspace) {
        if (goesByName(tool, input)) {
            return new Subject.Text("");
        }
        JsonNode schema = tool.spec().inputSchema();
        if (tool.spec().name().equals("bash")) {
            return new Subject.Shell(ShellLine.of(input.path("command").asText()));
        }
        if (tool.spec().name().equals(WebFetchTool.NAME)
                && schema.path("properties").has("url")) {
            try {
                return new Subject.Url(WebAddress.of(input.path("url").asText()));
            } catch (Rejected notAUrl) {
                return new Subject.Opaque(input.toString());
            }
        }
        if (schema.path("properties").has("path")) {
            try {
                return new Subject.File(Place.of(workspace, input.path("path").asText(".")));
            } catch (Rejected notAPath) {
                return new Subject.Opaque(input.toString());
            }
        }
        JsonNode main = input.path(schema.path("required").path(0).asText());
        return main.isTextual() ? new Subject.Text(main.asText()) : new Subject.Opaque(input.toString());
    }

    /**
     * Nobody should be asked about a call that cannot run. Only {@code ..} is judged here, since a replay in another
     * folder must decide alike; the tool itself refuses links and absolute paths that lead out.
     */
    private static boolean climbsOut(JsonNode input, Place place) {
        return !place.named().startsWith(place.root())
                && !Path.of(input.path("path").asText()).isAbsolute();
    }

    private Optional<Rule> first(String tool, Decision decision, Predicate<Rule> test) {
        return rules.stream()
                .filter(rule -> rule.decision() == decision && rule.isFor(tool) && test.test(rule))
                .findFirst();
    }

    private void read(Decision decision, String list, String setting) {
        try {
            rules.addAll(Rule.parseList(decision, list));
        } catch (Rejected e) {
            throw Rejected.badSetting(
                    setting + "." + decision.wireName(), e.failure().message());
        }
    }

    private static String named(Rule rule) {
        return rule.decision().wireName() + " rule " + rule;
    }

    private static Ruling settled(Decision decision, String reason) {
        return new Ruling(decision, reason, List.of());
    }
}
