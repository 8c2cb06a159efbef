int main() {
    paint::Sheet sheet(4);
    sheet.wipe();
}
