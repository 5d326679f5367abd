name: Ornimetrics
