int search(const int xs[], int count, int target) {
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (xs[middle] == target) return middle;
        if (xs[middle] < target) low = middle + 1;
        else high = middle;
    }
    return -1;
}
