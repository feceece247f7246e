package dev.bridle.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.bridle.testing.FakeProvider.DEFAULT_MODEL;
import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sign-in, Inspect and Evals, on a server with authentication. Each view on the way is checked with axe-core. */
class InspectPageIT {
    private static final String ADMIN_TOKEN = "ada-4f6c1b7e9d2a8035-7c1e5a90";
    private static final String USER_TOKEN = "bob-9d2a80354f6c1b7e-d3b24f68";

    @RegisterExtension
    static final PageRig rig = new PageRig((server, provider) -> server.set("bridle.auth.tokens.ada", ADMIN_TOKEN)
            .set("bridle.auth.tokens.bob", USER_TOKEN)
            .set("bridle.auth.admins", "ada")
            .set(
                    "bridle.evals.dir",
                    server.write("../evals/smoke/cases.yaml", """
                    - {id: greets, input: Hello, expected: {mustContain: [Hello]}}
                    - {id: flaky, input: Hi, repeat: 2, script: [Hi], expected: {mustContain: [Hi]}}
                    """).getParent().getParent()));

    @Test
    void signingInTakesAKnownTokenAndOutlivesAReload() {
        Tab tab = signIn(rig.chat(), "not-a-token");
        tab.sees("This server does not know that token.");
        signIn(tab, "“" + USER_TOKEN + "”").sees("A token has only ASCII characters.");

        signIn(tab, USER_TOKEN).composer().waitFor();
        tab.page.reload();

        assertThat(tab.page.locator(".sidebar-foot")).containsText("bob");
        assertThat(tab.link("Evals")).hasCount(0);
        tab.button("Sign out").click();
        tab.sees("Sign in to Bridle");
        tab.page.reload();
        tab.sees("Sign in to Bridle");
    }

    @Test
    void aBadRunBecomesACaseThatFailsUntilItIsMended() {
        rig.server.write("ada/AGENTS.md", "Mind the geography.");
        Tab tab = signIn(rig.chat(call("list_files", Map.of("pattern", "*")), say("It is Sydney.")), ADMIN_TOKEN);
        tab.say("What is the capital of Australia?").link("Inspect the run").click();

        assertThat(tab.page.locator(".phase-name strong"))
                .hasText(new String[] {"Context", "Model", "Tool", "Model", "End"});
        tab.button("What the model was shown").click();
        tab.sees("Mind the geography.");
        assertThat(tab.page.locator(".shown pre")).hasText(new String[] {"What is the capital of Australia?"});
        assertThat(tab.page
                        .waitForDownload(() -> tab.button("Recording").click())
                        .path())
                .content()
                .contains("It is Sydney.");

        tab.button("Save as eval case").click();
        tab.page.getByLabel("Tools that must not be called").fill("bash");
        tab.page.getByLabel("Use the recorded replies").check();
        tab.sees("blockedToolCalls");
        tab.page.getByLabel("Use the recorded replies").uncheck();
        tab.page.getByLabel("Case id").fill("capital");
        tab.page.getByLabel("The answer must contain").fill("Canberra");
        tab.sees("This case catches the run.");
        tab.button("Add to regressions").click();
        tab.link("Run it in Evals").click();

        runSuite(tab, "regressions", "It is Sydney.").sees("1 failed");
        assertThat(tab.page.locator(".rows .callout").first()).containsText("Canberra");
        runSuite(tab, "regressions", "It is Canberra.").sees("all passed");
        tab.button("Compare").click();
        tab.sees("Newly passing");
        tab.page.locator(".rows summary").click();
        tab.link("Inspect the run").first().click();
        tab.sees("It is Sydney.");
    }

    @Test
    void everyViewIsAccessibleInBothThemesAndFitsAPhone() {
        var write = call("write_file", Map.of("path", "plan.md", "content", "# Plan\n" + "wide ".repeat(60)));
        String answer =
                "## Done\n\n```js\nconst a = 'b'; // 1\n```\n\n| a | b |\n|---|---|\n| 1 | " + "x".repeat(99) + " |";
        Tab tab = rig.chat(say(answer), write, say("Written."));
        tab.sees("Sign in to Bridle");
        tab.isAccessible();

        signIn(tab, ADMIN_TOKEN).say("Plan").awaitRunsEnded(1);
        tab.say("Write it down").button("Allow").waitFor();
        tab.isAccessible();
        tab.button("Allow").click();
        tab.awaitRunsEnded(2);

        tab.link("Inspect the run").last().click();
        tab.sees("Approval");
        tab.isAccessible();
        tab.button("Model input").click();
        tab.sees("System prompt and tools");
        tab.isAccessible();
        tab.button("Save as eval case").click();
        tab.sees("The case as YAML");
        tab.isAccessible();
        tab.page.keyboard().press("Escape");

        runSuite(tab, "smoke", "Hello").sees("all passed");
        tab.sees("2 attempts");
        runSuite(tab, "smoke", "Goodbye").sees("1 failed");
        tab.isAccessible();
        tab.button("Compare").click();
        tab.sees("Newly failing");
        tab.isAccessible();
        tab.link("Evals").first().click();
        assertThat(tab.named(AriaRole.GROUP, "Pass rate over time").locator("circle"))
                .hasCount(2);
        tab.isAccessible();
    }

    private static Tab signIn(Tab tab, String token) {
        tab.page.getByLabel("Access token").fill(token);
        tab.button("Sign in").click();
        return tab;
    }

    private static Tab runSuite(Tab tab, String suite, String answer) {
        rig.provider.script(DEFAULT_MODEL, say(answer));
        tab.link("Evals").first().click();
        tab.page.locator("select[name=suite]").selectOption(suite);
        tab.button("Run the suite").click();
        assertThat(tab.page).hasURL(Pattern.compile("#/evals/."));
        tab.sees("By category");
        return tab;
    }
}
