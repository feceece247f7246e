package dev.bridle.api.internal.identity;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.config.AuthSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.config.internal.AccessSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BearerTokensTest {
    @ParameterizedTest
    @ValueSource(strings = {"bridle.auth.admins", "bridle.agents.desk.users", "bridle.agents.desk.approvers"})
    void aListedNameInAnotherLetterCaseStopsTheStart(String list) {
        assertThatThrownBy(() -> start(Map.of("bridle.auth.tokens.ada", "token-0123456789", list, "ADA")))
                .hasMessageContainingAll(list, "write 'ada'");
    }

    @Test
    void refusesTokensThatCannotTellUsersApart() {
        Map.of(
                        Map.of("bridle.auth.tokens.ada", "same-token", "bridle.auth.tokens.bo", "same-token"),
                        "has the same token",
                        Map.of("bridle.auth.tokens.ada", "two words"),
                        "without spaces",
                        Map.of("bridle.auth.tokens.local", "token-0123456789"),
                        "terminal")
                .forEach((settings, problem) -> assertThatThrownBy(() -> start(settings))
                        .hasMessageContainingAll("bridle.auth.tokens.", problem));
    }

    private static BearerTokens start(Map<String, String> settings) {
        AuthSettings auth = TestSettings.of(AuthSettings.class, settings);
        return new BearerTokens(auth, new UserRoles(auth, TestSettings.of(AccessSettings.class, settings)));
    }
}
