package dev.bridle.session;

import dev.bridle.tool.Workspace;

/** Who is asking. An admin may see and cancel every run, but speaks only in sessions of their own. */
public record Caller(String user, boolean admin) {

    /** Everyone, when authentication is off. */
    public static final Caller LOCAL = new Caller(Workspace.LOCAL_USER, true);
}
