package dev.bridle.eval.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bridle.eval.Folders;
import dev.bridle.schema.Ids;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;

/**
 * The private folder of one attempt. It goes when it is closed, or else when the program stops. A lock file beside it
 * shows that its process lives, so the next eval can delete what a killed one left. Its methods block.
 */
public final class TemporaryFolder implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(TemporaryFolder.class);
    private static final String PREFIX = "bridle-eval";
    private static final String LOCK = ".lock";
    private static final int TRIES = 5;

    /** Its monitor also guards {@code swept} and {@code stopping}. */
    private static final Set<TemporaryFolder> OPEN = new HashSet<>();

    private static boolean swept;
    private static boolean stopping;

    private final Path path;
    private final FileChannel lock;

    private TemporaryFolder(Path path) throws IOException {
        this.path = path;
        this.lock = FileChannel.open(lockOf(path), CREATE_NEW, WRITE);
        lock.lock();
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static TemporaryFolder create() throws IOException {
        Path parent = Path.of(System.getProperty("java.io.tmpdir")).toRealPath();
        synchronized (OPEN) {
            if (stopping) {
                throw new IOException("Bridle is stopping");
            }
            TemporaryFolder folder = new TemporaryFolder(parent.resolve(Ids.random(PREFIX)));
            OPEN.add(folder);
            if (!swept) {
                swept = true;
                folder.deleteAbandonedNeighbours();
            }
            return folder;
        }
    }

    /** The real path. */
    public Path path() {
        return path;
    }

    /** A folder that cannot be deleted must not cost the agent its answer, so that is only logged. */
    @Override
    public void close() {
        synchronized (this) {
            try (lock) {
                delete(path);
            } catch (IOException e) {
                LOG.warnf("%s is left behind: %s", path, e.toString());
            }
        }
        synchronized (OPEN) {
            OPEN.remove(this);
        }
    }

    /** A lock is taken before its folder is made, so a folder whose lock is free has lost its process. */
    void deleteAbandonedNeighbours() throws IOException {
        UserPrincipal me = Files.getOwner(path);
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(path.resolveSibling(""), PREFIX + "*")) {
            for (Path folder : folders) {
                if (Files.isDirectory(folder, NOFOLLOW_LINKS)
                        && OPEN.stream().noneMatch(own -> own.path.equals(folder))) {
                    deleteIfAbandoned(folder, me);
                }
            }
        }
    }

    private static void deleteIfAbandoned(Path folder, UserPrincipal me) {
        try {
            if (Files.getOwner(folder, NOFOLLOW_LINKS).equals(me)) {
                try (FileChannel theirs = FileChannel.open(lockOf(folder), WRITE, NOFOLLOW_LINKS)) {
                    if (theirs.tryLock() != null) {
                        delete(folder);
                    }
                }
            }
        } catch (IOException e) {
            LOG.debugf("%s is left alone: %s", folder, e.toString());
        }
    }

    /** A command that was cancelled a moment ago may still be writing. */
    private static void delete(Path folder) throws IOException {
        for (int tries = 1; Files.exists(folder, NOFOLLOW_LINKS); tries++) {
            try {
                Folders.delete(folder);
            } catch (IOException e) {
                if (tries >= TRIES) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100L * tries));
            }
        }
        Files.deleteIfExists(lockOf(folder));
    }

    private static Path lockOf(Path folder) {
        return folder.resolveSibling(folder.getFileName() + LOCK);
    }

    @Singleton
    static final class AtExit {
        void closeAll(@Observes @Priority(Integer.MAX_VALUE) ShutdownEvent event) {
            List<TemporaryFolder> left;
            synchronized (OPEN) {
                stopping = true;
                left = List.copyOf(OPEN);
            }
            left.forEach(TemporaryFolder::close);
        }
    }
}
