package dev.bridle.api.auth;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.config.AuthSettings;
import dev.bridle.config.TestSettings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdminNamesTest {
    @Test
    void anAdminInAnotherLetterCaseStopsTheStart() {
        AuthSettings settings = TestSettings.of(
                AuthSettings.class, Map.of("bridle.auth.tokens.ada", "token-0123456789", "bridle.auth.admins", "ADA"));

        assertThatThrownBy(() -> new BearerTokens(settings)).hasMessageContaining("write 'ada'");
    }
}
