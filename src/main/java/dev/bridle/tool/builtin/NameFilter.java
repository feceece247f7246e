package dev.bridle.tool.builtin;

import dev.bridle.tool.files.Place;
import dev.bridle.tool.permission.Glob;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A glob as people write one for a search: without a slash it is about names at any depth. */
final class NameFilter {
    private final Glob glob;
    private final boolean nameOnly;
    private final boolean negated;
    private final Place folder;

    NameFilter(String written, Place folder) {
        this.negated = written.startsWith("!");
        String pattern = written.substring(negated ? 1 : 0);
        this.nameOnly = !pattern.contains("/") && !pattern.contains("**");
        this.glob = Glob.ofPath(nameOnly || pattern.contains("/") ? pattern : "**/" + pattern, false);
        this.folder = folder;
    }

    List<Place> among(List<Place> files) throws InterruptedIOException {
        List<Place> matching = new ArrayList<>();
        for (Place file : files) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            if (matches(file)) {
                matching.add(file);
            }
        }
        return matching;
    }

    private boolean matches(Place file) {
        if (!nameOnly) {
            return negated != (glob.matches(fromFolder(file)) || glob.matches(file.name()));
        }
        boolean named = glob.matches(file.named().getFileName().toString());
        // As in ripgrep, a name that is left out may be a folder's.
        return negated ? !named && Stream.of(fromFolder(file).split("/")).noneMatch(glob::matches) : named;
    }

    private String fromFolder(Place file) {
        return folder.named().relativize(file.named()).toString();
    }
}
