package dev.bridle.cli.terminal;

/** How much of a streamed text is on the screen. Text comes again after a reconnection, and in the stored reply. */
final class StreamedText {
    private int shown;

    /** Gives the part of the piece at this index that has not been shown, and counts it as shown. */
    String take(String piece, int index) {
        String unseen = piece.substring(Math.min(piece.length(), Math.max(0, shown - index)));
        shown = Math.max(shown, index + piece.length());
        return unseen;
    }

    boolean isEmpty() {
        return shown == 0;
    }

    void reset() {
        shown = 0;
    }
}
