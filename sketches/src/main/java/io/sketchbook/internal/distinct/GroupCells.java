package io.sketchbook.internal.distinct;

import static io.sketchbook.internal.distinct.Blocks.NONE;
import static io.sketchbook.internal.distinct.Blocks.REGISTERS;
import static io.sketchbook.internal.distinct.Blocks.isRegisters;
import static io.sketchbook.internal.distinct.Blocks.linkOf;

import io.sketchbook.offheap.Words;

/**
 * The keys of a group: a few tokens in its record, and then a chain of {@link Blocks}, each as
 * large as all before it, that may end in registers. The group is the union of them all, so nothing
 * moves under a writer, and a token that is there twice does no harm.
 *
 * <ol>
 *   <li>A block is published, empty, by one CAS on a link that was 0. A kill leaks it at worst.
 *   <li>An add tries the newest block, of which the word before the first has a hint. Only if that
 *       is full does it try all in turn, and then append one. So a repeat never allocates.
 *   <li>Registers are appended only after more distinct tokens than {@link Tokens#limit}. An
 *       estimate thus depends on the set of keys alone, and not on their order.
 *   <li>A hint may reach the disk before the links that lead to its block. So it carries the count
 *       of power losses, and is void after the next, which the writer mark must be there to show.
 * </ol>
 */
final class GroupCells {
  private static final int FIRST_BLOCK_WORDS = 3;

  /** A table for a known number of tokens is at most this full. */
  private static final double COMPACT_LOAD = 0.93;

  private final Heap heap;
  private final int precision;

  GroupCells(Heap heap, int precision) {
    this.heap = heap;
    this.precision = precision;
  }

  /** Adds a key by its salted hash. */
  void add(long record, long hash) {
    add(record, newestBlock(GroupRecords.firstBlock(heap.get(record))), hash);
  }

  /** Does the same, given a block of the group that was its newest, or none. */
  void add(long record, long block, long hash) {
    if (block == NONE || !put(block, hash)) {
      addToAny(record, hash);
    }
  }

  /** Returns the link of the hint before a first block, or of any word if it has none. */
  static long hintOf(long first) {
    return (linkOf(first) - 1) & hintMask(first);
  }

  /** Returns the block that a hint names if it is valid, and else the first. It has no branch. */
  static long newestBlock(long first, long hint, int powerLosses) {
    long isValid = (((hint >>> Blocks.BITS) ^ powerLosses) - 1 & -linkOf(hint)) >> 63;
    return first ^ ((first ^ hint) & isValid & hintMask(first));
  }

  /** Returns the word of a block of tokens at which an add begins. */
  static long homeIn(long block, long hash) {
    return linkOf(block) + 1 + Tokens.homeOf(Tokens.storedFor(hash), Blocks.tokenWords(block));
  }

  long registerOf(long block, long hash) {
    return linkOf(block) + Registers.wordIndex(precision, hash);
  }

  /** Gives all of a group's keys to a union: first any registers, which spare it a sort. */
  void read(long record, GroupUnion union) {
    long last = NONE;
    for (long block = after(record, NONE); block != NONE; block = after(record, block)) {
      last = block;
    }
    if (isRegisters(last)) {
      long link = linkOf(last);
      union.add(Registers.copy(heap.wordsOf(link), Heap.offsetOf(link), precision, heap::damaged));
    }
    long head = heap.get(record);
    readWord(GroupRecords.spareToken(heap, record, head), union);
    readTokens(GroupRecords.tokensOf(record, head), GroupRecords.tokenWords(head), union);
    long block = after(record, NONE);
    for (; block != NONE && !isRegisters(block); block = after(record, block)) {
      readTokens(linkOf(block) + 1, Blocks.tokenWords(block), union);
    }
  }

  /** Says, from the sizes of its tables alone, whether a group's estimate may reach a number. */
  boolean mayReach(long record, long estimate) {
    long words = GroupRecords.tokenWords(heap.get(record));
    for (long block = after(record, NONE); block != NONE; block = after(record, block)) {
      words += Blocks.tokenWords(block); // That of registers is past every limit.
    }
    return Tokens.mayReach(2 * words + 1, Tokens.limit(precision), estimate);
  }

  /** Returns the link of the block that adds go to, or throws if that is not in the chain. */
  long verifyHint(long record) {
    long newest = newestBlock(after(record, NONE)) & ((1L << Blocks.BITS) - 1);
    for (long block = NONE; block != newest; ) {
      block = after(record, block);
      if (block == NONE) {
        throw heap.damaged("the hint of one of its groups names none of that group's blocks");
      }
    }
    return linkOf(newest);
  }

  /** Returns the words of tokens with which to create the record of a group that is merged in. */
  static int recordWordsFor(int nameLength, GroupUnion keys) {
    return fitsARecord(keys) ? (keys.tokenCount() - GroupRecords.sparesFor(nameLength) + 1) / 2 : 1;
  }

  /** Takes in a group of another sketch. A group that has no block yet gets one that just fits. */
  void merge(long record, GroupUnion keys) {
    if (keys.hasRegisters()) {
      long link = linkOf(registersOf(record));
      Registers.merge(heap.wordsOf(link), Heap.offsetOf(link), precision, keys.registers());
      return;
    }
    int[] tokens = keys.tokens();
    if (!fitsARecord(keys) && after(record, NONE) == NONE) {
      int sizeClass = Blocks.classFor((long) Math.ceil(tokens.length / COMPACT_LOAD / 2));
      append(record, NONE, sizeClass);
      tokens = Tokens.inOrderOfHomes(tokens, Blocks.tokenWords(sizeClass));
    }
    for (int token : tokens) {
      add(record, Tokens.hashOf(token));
    }
  }

  /** In a copy that nobody else can see, cuts the links to blocks from one link on. */
  void cutAt(long end, long record) {
    long head = heap.get(record);
    long first = GroupRecords.firstBlock(head);
    if (linkOf(first) >= end) {
      heap.set(record, GroupRecords.withFirstBlock(head, NONE));
    } else if (first != NONE && !isRegisters(first)) {
      cutIfBeyond(end, linkOf(first) - 1);
      for (long block = first; block != NONE && !isRegisters(block); block = after(record, block)) {
        cutIfBeyond(end, linkOf(block));
      }
    }
  }

  private static boolean fitsARecord(GroupUnion keys) {
    return !keys.hasRegisters() && keys.tokenCount() <= 2 * GroupRecords.MAX_TOKEN_WORDS;
  }

  /** Returns all ones for a block of tokens, and else 0. */
  private static long hintMask(long first) {
    return (-linkOf(first) >> 63) & (Blocks.registersBit(first) - 1);
  }

  private long newestBlock(long first) {
    return newestBlock(first, heap.get(hintOf(first)), heap.powerLosses());
  }

  private void cutIfBeyond(long end, long link) {
    if (linkOf(heap.get(link)) >= end) {
      heap.set(link, 0);
    }
  }

  private boolean put(long block, long hash) {
    long link = linkOf(block);
    if (isRegisters(block)) {
      Registers.add(heap.wordsOf(link), Heap.offsetOf(link), precision, hash);
      return true;
    }
    return putToken(link + 1, Blocks.tokenWords(block), hash);
  }

  private boolean putToken(long table, long words, long hash) {
    return Tokens.put(heap.wordsOf(table), Heap.offsetOf(table), words, Tokens.storedFor(hash));
  }

  private void addToAny(long record, long hash) {
    long head = heap.get(record);
    long words = GroupRecords.tokenWords(head);
    boolean isPut =
        GroupRecords.putSpare(heap, record, head, Tokens.storedFor(hash))
            || putToken(GroupRecords.tokensOf(record, head), words, hash);
    for (long block = NONE; !isPut; ) {
      long next = after(record, block);
      block = next != NONE ? next : append(record, block, classAfter(block, words));
      isPut = put(block, hash);
      words += Blocks.tokenWords(block);
      if (isPut) {
        raiseHint(record, block);
      }
    }
  }

  private int classAfter(long full, long wordsSoFar) {
    long table = linkOf(full) + 1;
    long limit = Tokens.limit(precision);
    boolean isLarge =
        full != NONE
            && 2 * Blocks.tokenWords(full) > limit
            && Tokens.count(heap.wordsOf(table), Heap.offsetOf(table), Blocks.tokenWords(full))
                > limit;
    // The bound holds for any chain but a damaged one, which must not make the file huge.
    return isLarge
        ? REGISTERS
        : Blocks.classFor(Math.max(FIRST_BLOCK_WORDS, Math.min(wordsSoFar, 2 * limit)));
  }

  private long registersOf(long record) {
    long block = NONE;
    while (!isRegisters(block)) {
      long next = after(record, block);
      block = next != NONE ? next : append(record, block, REGISTERS);
    }
    raiseHint(record, block);
    return block;
  }

  /** Returns the block that follows a block, or the first if that is none. */
  private long after(long record, long block) {
    if (isRegisters(block)) {
      return NONE;
    }
    long link = block == NONE ? record : linkOf(block);
    long word = heap.getVolatile(link);
    long next = block == NONE ? GroupRecords.firstBlock(word) : word;
    if (next != NONE) {
      heap.requireAfter(link, linkOf(next));
    }
    return next;
  }

  /** Gives the last block a successor, and returns that of this call or of a rival. */
  private long append(long record, long last, int sizeClass) {
    boolean isRegisters = sizeClass == REGISTERS;
    int hintWords = last == NONE && !isRegisters ? 1 : 0;
    long words = isRegisters ? (1L << precision) / Long.BYTES : 1 + Blocks.tokenWords(sizeClass);
    long block = Blocks.of(heap.allocate(hintWords + words, 1) + hintWords, sizeClass);
    if (last == NONE) {
      long head = GroupRecords.withFirstBlock(heap.get(record), NONE);
      heap.compareAndSet(record, head, GroupRecords.withFirstBlock(head, block));
    } else {
      heap.compareAndSet(linkOf(last), NONE, block);
    }
    return after(record, last);
  }

  /** A CAS that is lost leaves a hint that is merely old, and the next full block mends that. */
  private void raiseHint(long record, long block) {
    long first = after(record, NONE);
    if (linkOf(block) > linkOf(newestBlock(first))) {
      heap.requireWriterMark();
      long link = linkOf(first) - 1;
      heap.compareAndSet(link, heap.get(link), (long) heap.powerLosses() << Blocks.BITS | block);
    }
  }

  private void readTokens(long table, long size, GroupUnion union) {
    Words words = heap.wordsOf(table);
    long start = Heap.offsetOf(table);
    for (long index = 0; index < size; index++) {
      readWord(words.getPlain(start + index * Long.BYTES), union);
    }
  }

  private void readWord(long word, GroupUnion union) {
    for (long rest = word; rest != 0; rest >>>= Integer.SIZE) {
      int token = (int) rest - 1;
      if (!Tokens.isValid(token)) {
        throw heap.damaged("one of its groups holds a token that no key gives");
      }
      union.add(token);
    }
  }
}
