package dev.bridle.tool;

import dev.bridle.config.AuthSettings;
import dev.bridle.config.ToolSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import dev.bridle.tool.files.ProtectedPaths;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** Gives each user a folder to work in. */
@Singleton
public final class Workspaces {
    private static final String SETTING = "bridle.workspace";
    private static final Pattern SAFE_NAME = Pattern.compile("[a-z0-9][a-z0-9._@-]{0,63}");

    private final Path base;
    private final boolean folderForEachUser;
    private final ProtectedPaths protectedPaths;

    public Workspaces(ToolSettings settings, AuthSettings auth, ProtectedPaths protectedPaths) {
        this.folderForEachUser = auth.enabled();
        this.protectedPaths = protectedPaths;
        Path configured = UserPaths.resolve(settings.workspace());
        try {
            base = (Files.isDirectory(configured) ? configured : Files.createDirectories(configured)).toRealPath();
        } catch (IOException e) {
            throw Rejected.badSetting(SETTING, configured + " is not a folder, and cannot be made one");
        }
        if (protectedPaths.isOwn(base)) {
            throw Rejected.badSetting(SETTING, base + " is Bridle's own data or settings folder; choose another");
        }
    }

    /** Makes the folder at its first use. */
    public Workspace of(String user) {
        Path root = folderForEachUser ? base.resolve(folderName(user)) : base;
        if (protectedPaths.isOwn(root)) {
            root = base.resolve(hashedName(user));
        }
        try {
            return new Workspace(user, Files.isDirectory(root) ? root : Files.createDirectories(root), null);
        } catch (IOException e) {
            throw new Rejected(
                    Rejected.Kind.UNAVAILABLE, "WORKSPACE_UNAVAILABLE", "The workspace cannot be made: " + e);
        }
    }

    /** Distinct users get distinct folders, also where the file system ignores case: no safe name holds a '+'. */
    static String folderName(String user) {
        return SAFE_NAME.matcher(user).matches() ? user : hashedName(user);
    }

    private static String hashedName(String user) {
        String hint = Excerpt.head(user, 24).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return hint + "+" + Ids.hash(user);
    }
}
