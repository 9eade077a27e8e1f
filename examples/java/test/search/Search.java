package search;

public final class Search {
    public static int binarySearch(int[] sorted, int wanted, int from, int to) {
        if (from >= to) {
            return -1;
        }
        int middle = (from + to) >>> 1;
        if (sorted[middle] == wanted) {
            return middle;
        }
        return sorted[middle] < wanted
                ? binarySearch(sorted, wanted, middle + 1, to)
                : binarySearch(sorted, wanted, from, middle);
    }

    public static int findMax(int[] values) {
        int max = Integer.MIN_VALUE;
        for (int value : values) {
            max = Math.max(max, value);
        }
        return max;
    }
}
