package collections;

import java.util.Arrays;
import java.util.NoSuchElementException;

/** A last-in, first-out stack on a growing array. */
public class Stack<T> {
    private Object[] items;
    private int size;

    public Stack(int capacity) {
        items = new Object[Math.max(1, capacity)];
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void push(T item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = item;
    }

    @SafeVarargs
    public final void pushAll(T... more) {
        for (T item : more) {
            push(item);
        }
    }

    @SuppressWarnings("unchecked")
    public T pop() {
        if (isEmpty()) {
            throw new NoSuchElementException("the stack is empty");
        }
        T top = (T) items[--size];
        items[size] = null;
        return top;
    }

    @Override
    public String toString() {
        return Arrays.toString(Arrays.copyOf(items, size));
    }
}
